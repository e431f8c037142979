#include "cli/health.hpp"

#include <fmt/core.h>

#include "compile/toolkit.hpp"
#include "support/text.hpp"

namespace clinic::cli {
namespace {

using Level = Health::Level;

Health compiler_health(const Machine& machine) {
  const compile::Toolchain& toolchain = machine.toolchain;
  if (!toolchain.problem.empty()) return {"compiler", Level::broken, toolchain.problem};
  const std::string found = fmt::format("{}, in {}", toolchain.version, toolchain.folder);
  if (machine.build_problem.empty()) return {"compiler", Level::ok, found};
  return {"compiler", Level::broken,
          fmt::format("{}, cannot build a trial kernel: {}\nInstall the CUDA Toolkit again, or "
                      "name another with CLINIC_CUDA_HOME.",
                      found, machine.build_problem)};
}

Health nvcc_health(const Machine& machine) {
  const compile::Toolchain& toolchain = machine.toolchain;
  if (machine.lacks_host_compiler) {
    return {"nvcc", Level::limited,
            fmt::format("Host code cannot be graded or checked: {}", compile::kNoHostCompiler)};
  }
  if (!toolchain.nvcc.empty()) return {"nvcc", Level::ok, toolchain.nvcc};
  return {"nvcc", Level::limited,
          "The toolkit has none, so a file with host code cannot be graded or checked. Install "
          "the whole CUDA Toolkit."};
}

Health confinement_health(const compile::Toolchain& toolchain) {
  if (toolchain.confined) {
    return {"confinement", Level::ok, "Landlock keeps the compiler from reading your files"};
  }
  return {"confinement", Level::limited,
          "This Linux has no Landlock, so a kernel's #include can read any file that you can. "
          "That is no matter for your own work. Grade other people's on Linux 5.13 or newer with "
          "Landlock enabled, or in a container that holds nothing private."};
}

Health sandbox_health(const Machine& machine) {
  if (machine.sandbox_problem.empty()) {
    return {"sandbox", Level::ok, "seccomp confines the host code of a lab"};
  }
  return {"sandbox", Level::limited,
          "Labs with host code cannot be graded: " + machine.sandbox_problem};
}

Health driver_health(const Machine& machine) {
  const int version = machine.survey.driver_version;
  if (version == 0) return {"driver", Level::limited, "none found"};
  const std::string found = fmt::format("runs CUDA {}.{}", version / 1000, version % 1000 / 10);
  const std::string obstacle =
      machine.survey.gpus.empty()
          ? ""
          : engine::obstacle(machine.survey, machine.toolchain.cuda_version);
  if (obstacle.empty()) return {"driver", Level::ok, found};
  return {"driver", Level::limited, obstacle};
}

Health gpu_health(const Machine& machine) {
  if (machine.survey.gpus.empty()) return {"GPU", Level::limited, machine.survey.problem};
  std::vector<std::string> names;
  for (const engine::GpuInfo& gpu : machine.survey.gpus) {
    names.push_back(fmt::format("{} (sm_{})", gpu.name, gpu.arch));
  }
  std::string text = support::listed(names);
  if (!machine.gpu_problem.empty())
    return {"GPU", Level::limited, text + '\n' + machine.gpu_problem};
  Level level = Level::ok;
  for (std::size_t i = 0; i < machine.gpu_troubles.size(); ++i) {
    if (machine.gpu_troubles[i].empty()) continue;
    text += fmt::format("\nGPU {} is {}, so another does its work.", i, machine.gpu_troubles[i]);
    level = Level::limited;
  }
  return {"GPU", level, text};
}

}  // namespace

std::vector<Health> health_of(const Machine& machine) {
  std::vector<Health> parts{compiler_health(machine)};
  // A compiler that did not start has told us nothing more.
  if (machine.toolchain.problem.empty()) {
    parts.push_back(nvcc_health(machine));
    parts.push_back(confinement_health(machine.toolchain));
  }
  parts.push_back(sandbox_health(machine));
  parts.push_back(driver_health(machine));
  parts.push_back(gpu_health(machine));
  return parts;
}

}  // namespace clinic::cli
