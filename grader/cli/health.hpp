// What `doctor` makes of a machine.
#pragma once

#include <string>
#include <vector>

#include "compile/compiler.hpp"
#include "engine/gpu/gpu.hpp"

namespace clinic::cli {

struct Machine {
  compile::Toolchain toolchain;
  std::string build_problem;  // of a trial kernel
  engine::GpuSurvey survey;
  std::string gpu_problem;                // why no GPU of the survey ran that kernel
  std::vector<std::string> gpu_troubles;  // as `Gpus::troubles` gives them
  std::string sandbox_problem;
  bool lacks_host_compiler = false;
};

struct Health {
  enum class Level {
    ok,
    limited,  // grading works all the same
    broken,
  };
  std::string part;
  Level level = Level::ok;
  std::string text;  // what was found and, unless all is well, what to do
};

std::vector<Health> health_of(const Machine& machine);

}  // namespace clinic::cli
