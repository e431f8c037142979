// Findings on standard error as they come, and signs of life once a check has gone on for a while.
#pragma once

#include <chrono>
#include <optional>
#include <string_view>

#include "runtime/progress.hpp"

namespace clinic::cli {

class CheckProgress final : public runtime::Progress {
 public:
  // `program` is what a finding with no line is said to be in.
  explicit CheckProgress(std::string program = "");
  CheckProgress(const CheckProgress&) = delete;
  CheckProgress& operator=(const CheckProgress&) = delete;
  ~CheckProgress() override { clear(); }

  // Time counts from the first launch, so that a slow build does not make that seem long.
  [[nodiscard]] bool is_due() const override;

  // A terminal has one line, which is rewritten. A file gets a new line now and then.
  void show(std::string_view text) override;
  void found(const report::ProgramFinding& finding) override;
  void clear() override;

 private:
  using Clock = std::chrono::steady_clock;

  std::string program_;
  bool on_terminal_;
  bool showing_ = false;
  mutable std::optional<Clock::time_point> due_;
};

}  // namespace clinic::cli
