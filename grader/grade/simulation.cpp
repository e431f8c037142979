// The simulator's part in a grade. Cases run on many cores, and the records come out as if they had
// run in order, each check stopping at its first failure.
#include <fmt/core.h>

#include <algorithm>
#include <atomic>
#include <cmath>
#include <limits>

#include "engine/single_launch.hpp"
#include "grade/stages.hpp"
#include "support/parallel.hpp"
#include "support/text.hpp"

namespace clinic::grade {
namespace {

using lab::Check;

// With this many threads, the long launches start at once, in the hope that they will be needed.
constexpr unsigned kThreadsToSpare = 4;
constexpr std::int64_t kLongLaunch = 16384;

// Only cases this small are reversed too. A lab has dozens, which together cost as one large case.
constexpr std::int64_t kSmallLaunch = 256;

// The first case of each check that did not pass.
class Stops {
 public:
  Stops() { std::ranges::fill(first_, std::numeric_limits<std::size_t>::max()); }

  void stop_at(Check check, std::size_t index) {
    std::atomic<std::size_t>& first = first_.at(static_cast<std::size_t>(check));
    for (std::size_t seen = first; index < seen && !first.compare_exchange_weak(seen, index);) {
    }
  }

  [[nodiscard]] bool is_needless(Check check, std::size_t index) const {
    return std::ranges::any_of(lab::kChecks, [&](Check other) {
      return (other == check || lab::needs(check, other)) &&
             first_.at(static_cast<std::size_t>(other)) < index;
    });
  }

 private:
  std::array<std::atomic<std::size_t>, lab::kChecks.size()> first_;
};

std::string amount(double value) {
  if (value != std::floor(value)) return fmt::format("{:.2f}", value);
  return support::with_commas(static_cast<std::uint64_t>(value));
}

void hold_to_budget(const engine::Kernel& kernel, const lab::Case& one,
                    const engine::LaunchOptions& options, engine::Outcome& outcome) {
  const check::Counts& counts = outcome.counts.value();
  const auto add = [&](check::Fault fault, std::vector<std::string> details, int line) {
    outcome.findings.push_back({check::Kind::budget, fault, std::move(details), {{{"", line}}}});
  };
  if (const auto& limit = one.limit; limit && limit->measure(counts) > limit->most) {
    add(check::Fault::over_limit,
        {amount(limit->measure(counts)), limit->what, amount(limit->most)},
        limit->line ? limit->line(counts) : 0);
  }
  if (!one.smaller) return;
  engine::Outcome small = engine::simulate(kernel, one.make(*one.smaller).launch, options);
  if (!small.counts) {
    outcome = std::move(small);
  } else if (counts.busiest_work > 2 * small.counts->busiest_work) {
    add(check::Fault::work_grows,
        {support::with_commas(small.counts->busiest_work), sim::launch_text(*one.smaller),
         support::with_commas(counts.busiest_work), sim::launch_text(one.shape)},
        counts.busiest_line);
  }
}

Trial try_case(const engine::Kernel& kernel, const lab::Case& one, const lab::CaseData& data,
               const std::function<bool(std::uint64_t)>& abandon) {
  engine::LaunchOptions options{.schedule = one.schedule,
                                .may_reverse = one.shape.threads() <= kSmallLaunch,
                                .count = one.check == Check::budget,
                                .abandon = abandon};
  Trial trial(engine::simulate(kernel, data.launch, options), data);
  if (options.count && trial.passed()) hold_to_budget(kernel, one, options, trial.outcome);

  const auto& findings = trial.outcome.findings;
  if (trial.finished() &&
      std::ranges::count(findings, check::Kind::race, &check::Finding::kind) != 0) {
    options = {.schedule = one.schedule == 1 ? 0U : 1U, .check_races = false, .abandon = abandon};
    const engine::Outcome other = engine::simulate(kernel, data.launch, options);
    trial.varies = other.status == trial.outcome.status && other.buffers != trial.outcome.buffers;
  }
  return trial;
}

}  // namespace

void simulate(const engine::Kernel& kernel, CaseCache& cache, std::span<const std::size_t> chosen,
              unsigned threads, Records& records) {
  const std::vector<lab::Case>& cases = cache.cases();
  std::vector<std::size_t> order(chosen.begin(), chosen.end());
  if (threads >= kThreadsToSpare) {
    std::stable_partition(order.begin(), order.end(), [&](std::size_t index) {
      return cases[index].shape.threads() >= kLongLaunch;
    });
  }

  // The reference solution's run of a case is a job of its own, so a long one takes no longer.
  Stops stops;
  support::parallel_for(2 * order.size(), threads, [&](std::size_t job) {
    const std::size_t index = order[job / 2];
    const lab::Case& one = cases[index];
    const auto is_needless = [&] { return stops.is_needless(one.check, index); };
    if (is_needless()) return;
    if (one.devices == lab::Case::Devices::gpu) {
      if (job % 2 == 0) cache.prepare_for_gpu(index);
      return;
    }
    const lab::CaseData& data = cache.data(index);
    CaseRecord& record = records[index];
    if (job % 2 == 1) {
      record.problem = cache.reference(index).problem;
      return;
    }
    record.simulated = try_case(kernel, one, data, [&](std::uint64_t) { return is_needless(); });
    if (!record.simulated->passed()) stops.stop_at(one.check, index);
  });
  for (const std::size_t index : chosen) {
    if (stops.is_needless(cases[index].check, index)) records[index] = {};
  }
}

}  // namespace clinic::grade
