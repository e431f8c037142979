#include "grade/case_cache.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "engine/single_launch.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

namespace clinic::grade {

CaseCache::CaseCache(const lab::Lab& lab, std::uint64_t seed, const lab::Workbook& workbook,
                     KernelBuilder& builder)
    : builder_(builder), seed_(seed), cases_(lab::cases_of(lab, seed)), entries_(cases_.size()) {
  // Host code takes nvcc, so building a second file would double the wait. Its audit tries it.
  if (lab.kernel.is_host() || !std::filesystem::exists(workbook.solution(lab))) return;
  const compile::Source source = lab::read_source(workbook.solution(lab));
  solution_name_ = source.name;
  solution_ = builder.start(source, lab.kernel, KernelBuilder::For::reference);
  simulated_ = std::async(std::launch::deferred, [optimised = solution_->optimised] {
    if (optimised.get().status != compile::Build::Status::built) {
      return std::unique_ptr<engine::Kernel>();
    }
    return std::make_unique<engine::Kernel>(compile::Build(), optimised);
  });
}

std::size_t CaseCache::find(const std::string& id) const {
  const auto found = std::ranges::find(cases_, id, &lab::Case::id);
  if (found != cases_.end()) return found - cases_.begin();
  std::vector<std::string> ids;
  for (const lab::Case& one : cases_) ids.push_back(one.id);
  const auto near = support::nearest(id, ids);
  throw support::UserError(fmt::format(
      "this lab has no case '{}' with seed {}. {}Copy both --seed and --case from a report; the "
      "reported launch is {}.",
      id, seed_, near ? fmt::format("Did you mean {}? ", *near) : "", ids.front()));
}

const lab::CaseData& CaseCache::data(std::size_t index) {
  Entry& entry = entries_[index];
  std::call_once(entry.made, [&] { entry.data = cases_[index].make(); });
  return entry.data;
}

void CaseCache::prepare_for_gpu(std::size_t index) {
  if (!builder_.gpus().empty()) data(index);
}

const Reference& CaseCache::reference(std::size_t index) {
  Entry& entry = entries_[index];
  if (solution_) std::call_once(entry.checked, [&] { entry.reference = run_reference(index); });
  return entry.reference;
}

bool CaseCache::is_gpu_too_slow(std::size_t index) {
  const engine::GpuKernel* kernel = solution_ ? solution_->on_gpu.get().kernel.get() : nullptr;
  return kernel == nullptr ||
         kernel->run(data(index).launch).status != engine::Outcome::Status::finished;
}

Reference CaseCache::run_reference(std::size_t index) {
  const lab::Case& one = cases_[index];
  const auto distrust = [&](const std::string& why) {
    return Reference{
        fmt::format("The reference solution {} {}. Restore it, or move it away to "
                    "grade by the lab's oracle alone.",
                    solution_name_, why)};
  };
  const bool on_gpu = one.devices == lab::Case::Devices::gpu || one.pace;
  const compile::Build& build = solution_->optimised.get();
  if (!simulated_.get())
    return build.errors.empty() ? Reference{build.problem} : distrust("does not compile");
  if (on_gpu && !solution_->on_gpu.get().kernel) return {};

  const auto& [launch, expected] = data(index);
  const engine::Outcome outcome =
      on_gpu
          ? solution_->on_gpu.get().kernel->run(launch, {.timed = true})
          : engine::simulate(*simulated_.get(), launch, {.count = one.check == lab::Check::budget});
  if (!outcome.findings.empty()) {
    return distrust(
        fmt::format("fails in case {} ({})", one.id, name_of(outcome.findings.front().kind)));
  }
  if (outcome.status != engine::Outcome::Status::finished) {
    // A lost GPU is the next submission's to find out about, and costs only the comparison.
    return on_gpu ? Reference{} : distrust("cannot be simulated");
  }
  if (lab::compare(launch, expected, outcome.buffers)) {
    return distrust("disagrees with the lab's oracle in case " + one.id);
  }
  return {.counts = outcome.counts, .microseconds = outcome.microseconds};
}

}  // namespace clinic::grade
