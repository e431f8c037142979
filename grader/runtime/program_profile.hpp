// A whole program, from its sources to its profile.
#pragma once

#include <optional>
#include <string>

#include "cost/profile.hpp"
#include "engine/gpu/gpu.hpp"
#include "report/program.hpp"
#include "runtime/build.hpp"

namespace clinic::runtime {

struct ProgramProfile {
  report::ProgramResult run;  // Its findings are only those that stop a build, a call or a launch.
  cost::Profile profile;
  std::optional<std::string> gpu;  // that measured some kernel
};

// As `check_program`. Each kernel's first launch is also timed on one of `gpus`, if there is any.
ProgramProfile profile_program(Settings settings, engine::Gpus* gpus);

}  // namespace clinic::runtime
