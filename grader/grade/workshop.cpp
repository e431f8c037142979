#include "grade/workshop.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "support/error.hpp"

namespace clinic::grade {

using compile::Form;
using BuildStatus = compile::Build::Status;

namespace {

std::shared_ptr<const device::SimulatedKernel> if_wide(const compile::Build& build) {
  if (build.status != BuildStatus::built) return nullptr;
  try {
    auto kernel = std::make_shared<device::SimulatedKernel>(build.optimised_ptx, build.kernel_name,
                                                            build.file_name);
    return kernel->has_wide_access() ? kernel : nullptr;
  } catch (const std::exception&) {
    return nullptr;  // The -G build has the last word on what the simulator can read.
  }
}

}  // namespace

Workshop::Workshop(const Settings& settings) : backend_(settings.backend) {
  if (backend_ == Backend::sim) return;
  gpus_.emplace(settings.all_gpus ? device::Gpus::Use::all : device::Gpus::Use::first);
}

std::string Workshop::obstacle() {
  if (!gpus_ || gpus_->survey().gpus.empty()) return "";
  const compile::Toolchain& toolchain = compiler_.toolchain();
  const device::GpuInfo& gpu = gpus_->survey().gpus.front();
  if (!toolchain.problem.empty()) return toolchain.problem;
  if (std::ranges::count(toolchain.archs, gpu.arch) == 0) {
    return fmt::format("{} cannot build for the {} (sm_{}). Install a CUDA Toolkit that can.",
                       toolchain.version, gpu.name, gpu.arch);
  }
  return device::obstacle(gpus_->survey(), toolchain.cuda_version);
}

std::vector<device::GpuInfo> Workshop::gpus() {
  if (!gpus_) return {};
  const device::GpuSurvey& survey = gpus_->survey();
  const std::string why_not = survey.gpus.empty() ? survey.problem : obstacle();
  if (why_not.empty()) return survey.gpus;
  if (backend_ != Backend::gpu) return {};
  throw support::UserError(fmt::format(
      "--backend gpu needs a GPU. {} Leave the option out to grade on the simulator.", why_not));
}

Builds Workshop::start(const compile::Source& source, const compile::Signature& signature,
                       For whom) {
  auto simulated =
      std::async(std::launch::async, &Workshop::build_simulated, this, source, signature);
  const std::shared_future<Cubin> cubin =
      std::async(std::launch::async, &Workshop::build_cubin, this, source, signature, whom);
  return {std::move(simulated),
          std::async(std::launch::deferred, [cubin] { return if_wide(cubin.get().build); }),
          std::async(std::launch::deferred, &Workshop::load, this, cubin)};
}

Built<device::SimulatedKernel> Workshop::build_simulated(const compile::Source& source,
                                                         const compile::Signature& signature) {
  Built<device::SimulatedKernel> built{compiler_.build(source, signature, Form::debug_ptx)};
  compile::Build& build = built.build;
  if (build.status != BuildStatus::built) return built;
  try {
    built.kernel = std::make_shared<device::SimulatedKernel>(std::exchange(build.image, {}),
                                                             build.kernel_name, build.file_name);
  } catch (const std::exception& error) {
    build.problem = fmt::format("The simulator cannot read this kernel's PTX: {}.", error.what());
  }
  return built;
}

Workshop::Cubin Workshop::build_cubin(const compile::Source& source,
                                      const compile::Signature& signature, For whom) {
  std::string unused = obstacle();
  if (gpus_ && !gpus_->survey().gpus.empty() && unused.empty()) {
    const device::GpuInfo& gpu = gpus_->survey().gpus.front();
    compile::Build build = compiler_.build(source, signature, Form::optimised_cubin, gpu.arch);
    build.notes.clear();
    if (build.status != BuildStatus::rejected || gpu.arch >= compile::kSimulatedArch) {
      return {std::move(build), true};
    }
    unused = fmt::format("The kernel builds for sm_{}, but not for the {} (sm_{}).",
                         compile::kSimulatedArch, gpu.name, gpu.arch);
  }
  if (whom == For::reference) return {};
  compile::Build build = compiler_.build(source, signature, Form::optimised_cubin);
  build.notes.clear();
  if (!unused.empty()) build.notes.push_back("The GPU was left out. " + unused);
  return {std::move(build)};
}

Built<device::GpuKernel> Workshop::load(const std::shared_future<Cubin>& cubin) {
  compile::Build build = cubin.get().build;
  std::string image = std::exchange(build.image, {});
  if (!cubin.get().fits_gpu || build.status != BuildStatus::built) return {std::move(build)};
  auto [kernel, problem] = gpus_->load(std::move(image), build.kernel_name);
  build.problem = std::move(problem);
  return {std::move(build), std::move(kernel)};
}

}  // namespace clinic::grade
