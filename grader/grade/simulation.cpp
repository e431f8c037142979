// The simulator's part in a grade. Cases run on many cores, and the records come out as if they had
// run in order, each check stopping at its first failure.
#include <algorithm>
#include <atomic>
#include <limits>
#include <mutex>

#include "grade/stages.hpp"
#include "support/parallel.hpp"
#include "support/text.hpp"

namespace clinic::grade {
namespace {

using lab::Check;

// With this many threads, the long launches start at once, in the hope that they will be needed.
constexpr unsigned kThreadsToSpare = 4;
constexpr std::int64_t kLongLaunch = 16384;

// What the cases of one check may take in all, in steps as `sim::Limits` counts them.
// Host code that is written for speed may launch a grid that fills the GPU, however small the case.
std::uint64_t most_work_in_check(std::span<const lab::Case> cases) {
  const auto is_timed_call = [](const lab::Case& one) {
    return one.pace && one.host != compile::HostCode::none;
  };
  return std::ranges::any_of(cases, is_timed_call) ? 2'000'000'000 : 400'000'000;
}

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

// The work of the cases that have ended, in whatever order they did.
class WorkDone {
 public:
  explicit WorkDone(std::span<const lab::Case> cases) : cases_(cases), work_(cases.size()) {}

  void add(std::size_t index, std::uint64_t work) {
    const std::lock_guard lock(mutex_);
    work_[index] = work;
  }

  // The case with which the check is known to be past its bound. Later news can only move it up.
  std::optional<std::size_t> excess_at(Check check) {
    const std::lock_guard lock(mutex_);
    std::uint64_t sum = 0;
    for (std::size_t i = 0; i < cases_.size(); ++i) {
      if (cases_[i].check == check && (sum += work_[i]) > most_) return i;
    }
    return std::nullopt;
  }

 private:
  std::span<const lab::Case> cases_;
  std::uint64_t most_ = most_work_in_check(cases_);
  std::mutex mutex_;
  std::vector<std::uint64_t> work_;
};

}  // namespace

void simulate(const TryCase& try_case, CaseCache& cache, std::span<const std::size_t> chosen,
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
  WorkDone done(cases);
  support::parallel_for(2 * order.size(), threads, [&](std::size_t job) {
    const std::size_t index = order[job / 2];
    const lab::Case& one = cases[index];
    const auto is_needless = [&] { return stops.is_needless(one.check, index); };
    if (is_needless()) return;
    if (one.devices == lab::Case::Devices::gpu) {
      if (job % 2 == 0) cache.prepare_for_gpu(index);
      return;
    }
    CaseRecord& record = records[index];
    if (job % 2 == 1) {
      if (!one.pace) record.problem = cache.reference(index).problem;
      return;
    }
    record.simulated = try_case(index, is_needless);
    if (!record.simulated->passed()) stops.stop_at(one.check, index);
    done.add(index, record.simulated->outcome.work);
    if (const auto last = done.excess_at(one.check)) stops.stop_at(one.check, *last);
  });
  for (const std::size_t index : chosen) {
    if (stops.is_needless(cases[index].check, index)) records[index] = {};
  }
  for (const Check check : lab::kChecks) {
    const auto last = done.excess_at(check);
    if (!last || !records[*last].simulated || !records[*last].simulated->passed()) continue;
    engine::Outcome& outcome = records[*last].simulated->outcome;
    outcome.findings = {
        {check::Kind::timeout,
         check::Fault::too_slow,
         {support::with_commas(most_work_in_check(cases)), std::string(name_of(check))}}};
    outcome.gpu_fault = check::GpuFault::possible;
  }
}

}  // namespace clinic::grade
