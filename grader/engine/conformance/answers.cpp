#include "engine/conformance/answers.hpp"

#include <stdexcept>

#include "engine/conformance/batch.hpp"
#include "engine/single_launch.hpp"
#include "support/parallel.hpp"

namespace clinic::engine::conformance {
namespace {

template <class Load>
std::vector<Answer> ask(const Suite& suite, Load load) {
  const std::vector<Batch> batches = batches_of(suite);
  std::vector<Answer> answers(suite.probes.size());
  support::parallel_for(batches.size(), support::usable_cores(), [&](std::size_t index) {
    const Batch& batch = batches[index];
    const auto run = load(batch);
    for (std::size_t probe = 0; probe < batch.probes.size(); ++probe) {
      answers[(index * suite.batch_size) + probe] =
          batch.run(probe, [&](const Launch& launch) { return run(launch, probe); });
    }
  });
  return answers;
}

}  // namespace

std::string unfitness(compile::Compiler& compiler, Gpus& gpus) {
  if (!compiler.toolchain().problem.empty()) return compiler.toolchain().problem;
  const GpuSurvey& survey = gpus.survey();
  if (survey.gpus.empty()) return survey.problem;
  if (survey.gpus.front().arch < sim::kTarget.arch) {
    return survey.gpus.front().name + " lacks some instructions of sm_80. Use a newer GPU.";
  }
  return obstacle(survey, compiler.toolchain().cuda_version);
}

std::vector<Answer> ask_simulator(const Suite& suite, compile::Compiler& compiler) {
  return ask(suite, [&](const Batch& batch) {
    const compile::Build build = batch.build(compiler, compile::Form::debug_ptx, sim::kTarget.arch);
    // No answer may depend on the simulator's schedule, so the probes of a batch each get another.
    return [kernel = Kernel(build, {})](const Launch& launch, std::size_t probe) {
      return simulate(kernel, launch, {.schedule = probe});
    };
  });
}

std::vector<Answer> ask_gpu(const Suite& suite, compile::Compiler& compiler, Gpus& gpus) {
  const int arch = gpus.survey().gpus.at(0).arch;
  return ask(suite, [&](const Batch& batch) {
    compile::Build build = batch.build(compiler, compile::Form::optimised_cubin, arch);
    LoadedGpuKernel loaded = gpus.load(std::move(build.cubin), build.kernel_name);
    if (!loaded.kernel) throw std::runtime_error(loaded.problem);
    return [kernel = std::move(loaded.kernel)](const Launch& launch, std::size_t /*probe*/) {
      return kernel->run(launch);
    };
  });
}

}  // namespace clinic::engine::conformance
