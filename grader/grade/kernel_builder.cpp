#include "grade/kernel_builder.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "cost/h100.hpp"
#include "runtime/standin_object.hpp"
#include "support/error.hpp"
#include "support/sandbox.hpp"

namespace clinic::grade {
namespace {

using compile::Build;
using compile::Form;

// One optimised build serves both the GPU and the simulator, unless it takes so many registers that
// the number, which differs between architectures, could keep a block from starting.
constexpr std::uint64_t kFewRegisters = 40;

bool serves_target(const Build& build) {
  return build.status == Build::Status::built && build.resources.registers <= kFewRegisters;
}

}  // namespace

KernelBuilder::KernelBuilder(const Settings& settings) : backend_(settings.backend) {
  if (backend_ == Backend::sim) return;
  gpus_.emplace(settings.all_gpus ? engine::Gpus::Use::all : engine::Gpus::Use::first);
}

const engine::GpuInfo* KernelBuilder::first_gpu() {
  return gpus_ && !gpus_->survey().gpus.empty() ? gpus_->survey().gpus.data() : nullptr;
}

std::string KernelBuilder::obstacle() {
  const compile::Toolchain& toolchain = compiler_.toolchain();
  return compile::obstacle(toolchain, first_gpu()->arch)
      .value_or(engine::obstacle(gpus_->survey(), toolchain.cuda_version));
}

std::vector<engine::GpuInfo> KernelBuilder::gpus() {
  if (!gpus_) return {};
  const engine::GpuSurvey& survey = gpus_->survey();
  const std::string why_not = first_gpu() == nullptr ? survey.problem : obstacle();
  if (why_not.empty()) {
    assembled_for_ = std::max(first_gpu()->arch, sim::kTarget.arch);
    return survey.gpus;
  }
  if (!needs_gpu()) return {};
  throw support::UserError(fmt::format(
      "--backend gpu needs a GPU. {} Leave the option out to grade on the simulator.", why_not));
}

Builds KernelBuilder::start(const compile::Source& source, const compile::Signature& signature,
                            For whom) {
  const auto build = [=, this](Form form, int arch) {
    if (!signature.is_host() || form != Form::debug_ptx) {
      return compiler_.build(source, signature, form, arch);
    }
    if (std::string problem = support::sandbox_problem(); !problem.empty()) {
      return Build{.problem = problem};
    }
    if (compile::find_host_compiler().empty()) return Build{.problem = compile::kNoHostCompiler};
    const compile::Toolkit toolkit = compile::find_toolkit();
    return compiler_.build(source, signature, form, arch,
                           toolkit.nvcc.empty() ? "" : runtime::standin_object(toolkit));
  };
  const auto optimise = std::bind_front(build, Form::optimised_cubin);
  Builds builds;
  if (whom != For::reference) {
    builds.debug = std::async(std::launch::async, build, Form::debug_ptx, sim::kTarget.arch);
  }
  const int target = whom == For::profile ? cost::h100::kLimits.arch : sim::kTarget.arch;
  const int arch = signature.is_host() || whom == For::profile ? target : assembled_for_.load();
  const std::shared_future<Build> first = std::async(std::launch::async, optimise, arch);
  builds.optimised = arch == target ? first : std::async(std::launch::deferred, [=] {
    return serves_target(first.get()) ? first.get() : optimise(target);
  });

  const std::shared_future<Build> for_gpu = std::async(std::launch::async, [=, this] {
    if (first_gpu() == nullptr) return Build{};
    if (std::string problem = obstacle(); !problem.empty()) return Build{.problem = problem};
    const engine::GpuInfo& gpu = *first_gpu();
    Build built = gpu.arch == arch ? first.get() : optimise(gpu.arch);
    if (built.status != Build::Status::rejected) return built;
    return Build{.problem = fmt::format("The kernel builds for sm_{}, but not for the {} (sm_{}).",
                                        sim::kTarget.arch, gpu.name, gpu.arch)};
  });
  builds.on_gpu = std::async(std::launch::deferred, [=, this] {
    const Build& built = for_gpu.get();
    if (built.status != Build::Status::built)
      return engine::LoadedGpuKernel{nullptr, built.problem};
    return gpus_->load(built.cubin, built.kernel_name,
                       [=](int other) { return optimise(other).cubin; });
  });
  return builds;
}

}  // namespace clinic::grade
