#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>

#include "cli/command.hpp"
#include "cli/health.hpp"
#include "report/style.hpp"

namespace clinic::cli {
namespace {

using Level = Health::Level;

compile::Build build_trial(compile::Compiler& compiler, compile::Form form, int arch) {
  compile::Build build =
      compiler.build({"trial.cu", "__global__ void trial() {}\n"}, {"trial", ""}, form, arch);
  if (!build.errors.empty()) build.problem = check::message_of(build.errors.front());
  return build;
}

// Empty if the first GPU runs a kernel.
std::string try_gpu(compile::Compiler& compiler, device::Gpus& gpus) {
  if (!obstacle(gpus.survey(), compiler.toolchain().cuda_version).empty()) {
    return "the driver is at fault, as above.";
  }
  const compile::Build build =
      build_trial(compiler, compile::Form::optimised_cubin, gpus.survey().gpus.front().arch);
  if (build.status != compile::Build::Status::built) return build.problem;
  const device::LoadedGpuKernel loaded = gpus.load(build.image, build.kernel_name);
  if (!loaded.kernel) return loaded.problem;
  const device::Outcome outcome = loaded.kernel->run({}, {});
  if (outcome.status == device::Outcome::Status::finished) return {};
  return "an empty kernel did not finish. See what else uses it, with nvidia-smi. " +
         outcome.problem;
}

Machine examine() {
  device::Gpus gpus;
  compile::Compiler compiler;
  Machine machine{
      .toolchain = compiler.toolchain(),
      .build_problem =
          build_trial(compiler, compile::Form::debug_ptx, compile::kSimulatedArch).problem,
      .survey = gpus.survey()};
  if (!machine.survey.gpus.empty()) machine.gpu_problem = try_gpu(compiler, gpus);
  return machine;
}

std::string level_word(Level level, const report::Style& style) {
  if (level == Level::ok) return style.good("ok     ");
  return level == Level::limited ? style.warning("note   ") : style.bad("BROKEN ");
}

class Doctor : public Command {
 public:
  std::vector<Option> options() override { return {}; }

  Exit run() override {
    const auto style = report::Style::for_stream(STDOUT_FILENO);
    const Machine machine = examine();
    const std::vector<Health> parts = health_of(machine);
    for (const auto& [part, level, text] : parts) {
      fmt::print("{}",
                 style.paragraph(fmt::format("{:<12} {}", part, level_word(level, style)), text));
    }
    if (std::ranges::count(parts, Level::broken, &Health::level) > 0) {
      fmt::print("\nNothing can be graded until the compiler works.\n");
      return Exit::usage;
    }
    const bool has_gpu = !machine.survey.gpus.empty() && machine.gpu_problem.empty();
    fmt::print("\nReady. Labs are graded on {}.\n",
               has_gpu ? "the GPU and the simulator" : "the simulator, which needs no GPU");
    return Exit::pass;
  }
};

const Registration kDoctorCommand("doctor", Registration::Group::machine,
                                  "Check the compiler, the driver, the GPU and confinement",
                                  Registration::make<Doctor>);

}  // namespace
}  // namespace clinic::cli
