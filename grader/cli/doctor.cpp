#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>

#include "cli/command.hpp"
#include "cli/health.hpp"
#include "compile/toolkit.hpp"
#include "report/style.hpp"
#include "report/wording/wording.hpp"
#include "support/sandbox.hpp"

namespace clinic::cli {
namespace {

using Level = Health::Level;

compile::Build build_trial(compile::Compiler& compiler, compile::Form form, int arch) {
  compile::Build build =
      compiler.build({"trial.cu", "__global__ void trial() {}\n"}, {"trial", ""}, form, arch);
  if (!build.errors.empty()) build.problem = report::message_of(build.errors.front());
  return build;
}

// Opens a GPU and runs a kernel on it, as a grade would.
void try_gpus(compile::Compiler& compiler, engine::Gpus& gpus, Machine& machine) {
  if (!obstacle(machine.survey, machine.toolchain.cuda_version).empty()) {
    machine.gpu_problem = "The driver is at fault, as above.";
    return;
  }
  const auto build_for = [&](int arch) {
    return build_trial(compiler, compile::Form::optimised_cubin, arch);
  };
  const compile::Build build = build_for(machine.survey.gpus.front().arch);
  machine.gpu_problem = build.problem;
  if (build.status != compile::Build::Status::built) return;
  const auto [kernel, problem] =
      gpus.load(build.cubin, build.kernel_name, [&](int arch) { return build_for(arch).cubin; });
  machine.gpu_problem = problem;
  if (!kernel) return;
  const engine::Outcome outcome = kernel->run({}, {});
  machine.gpu_problem = outcome.problem;
  if (outcome.status != engine::Outcome::Status::finished &&
      outcome.status != engine::Outcome::Status::unjudged) {
    machine.gpu_problem =
        "An empty kernel did not finish. Run nvidia-smi to see what else uses the GPU.";
  }
  machine.gpu_troubles = gpus.troubles();
}

Machine examine() {
  engine::Gpus gpus;
  compile::Compiler compiler;
  Machine machine{
      .toolchain = compiler.toolchain(),
      .build_problem = build_trial(compiler, compile::Form::debug_ptx, sim::kTarget.arch).problem,
      .survey = gpus.survey(),
      .sandbox_problem = support::sandbox_problem()};
  machine.lacks_host_compiler = compile::find_host_compiler().empty();
  if (!machine.survey.gpus.empty()) try_gpus(compiler, gpus, machine);
  return machine;
}

std::string level_word(Level level, const report::Style& style) {
  if (level == Level::ok) return style.good("ok     ");
  return level == Level::limited ? style.warning("note   ") : style.bad("BROKEN ");
}

Exit run_doctor(const Parse& parse) {
  parse({});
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
  if (!machine.gpu_problem.empty()) {
    fmt::print("\nThe GPU cannot be used. Until it can, labs are graded on the simulator alone.\n");
  } else {
    fmt::print("\nReady. Labs are graded on {}.\n", machine.survey.gpus.empty()
                                                        ? "the simulator, which needs no GPU"
                                                        : "the GPU and the simulator");
  }
  return Exit::pass;
}

const Registration kDoctorCommand("doctor", Registration::Group::machine,
                                  "Check the compiler, the driver, the GPU and confinement",
                                  run_doctor);

}  // namespace
}  // namespace clinic::cli
