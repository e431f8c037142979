// The GPU's part in a grade. It comes after the simulator's, which keeps what would hang or crash
// the GPU away from it.
#include <algorithm>

#include "cost/profile.hpp"
#include "grade/stages.hpp"

namespace clinic::grade {
namespace {

using lab::Check;

constexpr int kRepeats = 3;

// A GPU repeats a call's launches and waits, and not what the host does between them. Without that,
// an answer that leaves the work to the host would seem the fastest.
bool leans_on_host(const cost::Profile& profile) {
  using enum cost::HostCost::Kind;
  double left_out = 0;
  for (const cost::HostCost& calls : profile.host)
    left_out += calls.kind == wait || calls.kind == device_copy ? 0 : calls.microseconds;
  return left_out > profile.microseconds() / 5;
}

bool is_only_over_budget(const CaseRecord& record) {
  if (!record.failed() || !record.simulated) return false;
  const auto& findings = record.simulated->outcome.findings;
  return !findings.empty() && findings.front().kind == check::Kind::budget;
}

class GpuRuns {
 public:
  GpuRuns(const engine::GpuKernel& kernel, CaseCache& cache, Records& records)
      : kernel_(kernel), cache_(cache), records_(records) {}

  // Where the simulator has failed the check, the GPU only shows the symptom of that case.
  void run_check(std::span<const std::size_t> indices) {
    const auto failed = std::ranges::find_if(indices, [&](auto i) { return records_[i].failed(); });
    if (failed == indices.end()) {
      std::vector<std::size_t> ready;
      std::ranges::copy_if(indices, std::back_inserter(ready),
                           [&](auto i) { return launch_of(i); });
      if (!ready.empty()) run_together(ready);
    } else if (records_[*failed].simulated->outcome.gpu_fault == check::GpuFault::none) {
      repeat(*failed);
    }
  }

  void run_at_scale(std::size_t index) {
    const lab::CaseData& data = cache_.data(index);
    CaseRecord& record = records_[index];
    record.problem = cache_.reference(index).problem;
    record.on_gpu.emplace(kernel_.run(data.launch, {.timed = true}), data);
  }

  void time(std::size_t index) {
    CaseRecord& record = records_[index];
    if (!record.simulated || (!record.passed() && !is_only_over_budget(record))) return;
    if (leans_on_host(*record.simulated->outcome.profile)) return;
    if (const engine::Launch* launch = launch_of(index)) {
      record.on_gpu.emplace(kernel_.run(*launch, {.timed = true}), cache_.data(index));
      if (record.on_gpu->passed()) return;
      const bool is_wrong =
          record.on_gpu->failed() && !record.simulated->outcome.profile->is_sampled();
      if (is_wrong)
        record.simulated->outcome.remarks.emplace_back(
            "The GPU's run of the timed case went wrong, so it has no measured time. Only a few of "
            "its blocks are checked for races.");
      record.on_gpu.reset();
    }
  }

 private:
  // For host code it is the work that the simulator saw, and null if there is none to repeat.
  const engine::Launch* launch_of(std::size_t index) {
    const engine::Launch& launch = cache_.data(index).launch;
    if (!launch.is_host_call) return &launch;
    const std::optional<Trial>& simulated = records_[index].simulated;
    return simulated && simulated->finished() ? simulated->outcome.replay.get() : nullptr;
  }

  void run_together(std::span<const std::size_t> indices) {
    std::vector<const engine::Launch*> launches;
    for (const std::size_t index : indices) launches.push_back(launch_of(index));
    std::vector<engine::Outcome> outcomes = kernel_.run_all(launches, {});
    bool stopped = false;
    for (std::size_t i = 0; i < indices.size(); ++i) {
      CaseRecord& record = records_[indices[i]];
      if (stopped) record = {};
      if (stopped || i >= outcomes.size()) continue;
      record.on_gpu.emplace(std::move(outcomes[i]), cache_.data(indices[i]));
      stopped = !record.on_gpu->passed();
    }
  }

  // The first run that goes wrong is the one to show.
  void repeat(std::size_t index) {
    const lab::CaseData& data = cache_.data(index);
    const std::vector<const engine::Launch*> launches(kRepeats, launch_of(index));
    std::vector<engine::Outcome> outcomes = kernel_.run_all(launches, {.impatient = true});
    const bool varies = std::ranges::any_of(outcomes, [&](const engine::Outcome& outcome) {
      return outcome.status == outcomes[0].status && outcome.buffers != outcomes[0].buffers;
    });
    std::optional<Trial>& shown = records_[index].on_gpu;
    for (engine::Outcome& outcome : outcomes) {
      if (!shown || shown->passed()) shown.emplace(std::move(outcome), data);
    }
    if (shown) shown->varies = varies;
  }

  const engine::GpuKernel& kernel_;
  CaseCache& cache_;
  Records& records_;
};

}  // namespace

void run_on_gpu(const engine::GpuKernel& kernel, CaseCache& cache,
                std::span<const std::size_t> chosen, Records& records) {
  const std::vector<lab::Case>& cases = cache.cases();
  GpuRuns runs(kernel, cache, records);
  for (const Check check : {Check::reported, Check::shapes, Check::edges, Check::scale}) {
    if (check == Check::scale && cases.front().host == compile::HostCode::none) break;
    std::vector<std::size_t> indices;
    std::ranges::copy_if(chosen, std::back_inserter(indices),
                         [&](std::size_t index) { return cases[index].check == check; });
    if (!indices.empty()) runs.run_check(indices);
  }
  const auto is_large = [&](auto index) { return cases[index].devices == lab::Case::Devices::gpu; };
  for (const std::size_t index : chosen) {
    if (is_large(index)) runs.run_at_scale(index);
    if (cases[index].pace) runs.time(index);
    if (records[index].passed()) continue;
    // What a broken limit costs is worth showing. Work that grows with the launch would never end.
    const auto large = std::ranges::find_if(chosen, is_large);
    if (cases[index].limit && is_only_over_budget(records[index]) && large != chosen.end()) {
      runs.run_at_scale(*large);
      if (!records[*large].passed()) records[*large] = {};
    }
    break;
  }
}

void time_on_gpu(const engine::GpuKernel& kernel, CaseCache& cache, std::size_t index,
                 Records& records) {
  GpuRuns(kernel, cache, records).time(index);
}

std::string machine_fault_in(CaseCache& cache, const Records& records) {
  for (std::size_t i = 0; i < records.size(); ++i) {
    if (!records[i].on_gpu || records[i].failed()) continue;
    const engine::Outcome& outcome = records[i].on_gpu->outcome;
    if (outcome.status == engine::Outcome::Status::unjudged) return outcome.problem;
    if (outcome.status == engine::Outcome::Status::overdue && cache.is_gpu_too_slow(i)) {
      return "It did not finish case " + cache.cases()[i].id + " in time, and may be busy.";
    }
  }
  return "";
}

void excuse_gpu_failures(Records& records) {
  for (CaseRecord& record : records) {
    if (!record.failed() || (record.simulated && record.simulated->failed())) continue;
    record.on_gpu->mismatch.reset();
    record.on_gpu->outcome = {
        .problem =
            "This recursive kernel goes wrong on the GPU, although the simulator found no fault. "
            "The GPU's small stack or its compiler may be the cause. Write the recursion as a "
            "loop, or use --backend sim."};
  }
}

}  // namespace clinic::grade
