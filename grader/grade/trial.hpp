// What became of each case of one grade.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "engine/outcome.hpp"
#include "lab/setup.hpp"

namespace clinic::grade {

// One launch on one device. Its buffers are kept only if something is wrong.
struct Trial {
  engine::Outcome outcome;
  std::optional<lab::Mismatch> mismatch;
  bool varies = false;  // another run, or another schedule, left another output

  Trial(engine::Outcome ran, const lab::CaseData& data) : outcome(std::move(ran)) {
    const bool is_whole = !outcome.profile || !outcome.profile->is_sampled();
    if (finished() && is_whole)
      mismatch = lab::compare(data.launch, data.expected, outcome.buffers);
    if (!failed()) outcome.buffers.clear();
  }

  [[nodiscard]] bool finished() const {
    return outcome.status == engine::Outcome::Status::finished;
  }
  [[nodiscard]] bool failed() const { return mismatch || !outcome.findings.empty(); }
  [[nodiscard]] bool passed() const { return finished() && !failed(); }
};

struct CaseRecord {
  std::optional<Trial> simulated;
  std::optional<Trial> on_gpu;
  std::string problem;  // with the reference solution

  [[nodiscard]] bool ran() const { return simulated || on_gpu; }
  [[nodiscard]] bool failed() const {
    return problem.empty() && ((simulated && simulated->failed()) || (on_gpu && on_gpu->failed()));
  }
  [[nodiscard]] bool passed() const {
    return ran() && problem.empty() && (!simulated || simulated->passed()) &&
           (!on_gpu || on_gpu->passed());
  }
};

// By case. Those after the first failure of their check have not run.
using Records = std::vector<CaseRecord>;

}  // namespace clinic::grade
