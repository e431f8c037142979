// Turns a source into a kernel for the simulator and one for the GPU. The builds, and the opening
// of the GPU, all go on side by side.
#pragma once

#include <atomic>
#include <future>
#include <memory>
#include <optional>
#include <string>

#include "engine/gpu/gpu.hpp"
#include "engine/kernel.hpp"

namespace clinic::grade {

enum class Backend {
  automatic,  // the simulator and, where one can be used, a GPU
  gpu,        // the same, but there must be a GPU
  sim,
};

struct Settings {
  Backend backend = Backend::automatic;
  bool all_gpus = false;  // one worker on every visible GPU, rather than on the first
};

struct Builds {
  std::shared_future<compile::Build> debug;
  std::shared_future<compile::Build> optimised;

  // With no GPU on the machine, it has neither a kernel nor a problem.
  std::shared_future<engine::LoadedGpuKernel> on_gpu;
};

// Safe to use from many threads at once. It must outlive the builds that it starts.
class KernelBuilder {
 public:
  explicit KernelBuilder(const Settings& settings);

  // The reference solution is only run and counted, so it gets no debug build.
  // To be profiled, the optimised build is for the GPU whose time is estimated.
  enum class For { submission, reference, profile };
  Builds start(const compile::Source& source, const compile::Signature& signature, For whom);

  compile::Compiler& compiler() { return compiler_; }
  [[nodiscard]] bool needs_gpu() const { return backend_ == Backend::gpu; }

  // Those that can be built for. Throws `support::UserError` if there must be one and is none.
  std::vector<engine::GpuInfo> gpus();

 private:
  const engine::GpuInfo* first_gpu();  // null if there is none

  // Why the GPUs that are there cannot be built for.
  std::string obstacle();

  Backend backend_;
  std::optional<engine::Gpus> gpus_;
  compile::Compiler compiler_;

  // The first GPU's, once the driver has told it and if it takes the target's PTX.
  std::atomic<int> assembled_for_ = sim::kTarget.arch;
};

}  // namespace clinic::grade
