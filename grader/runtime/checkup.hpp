// A whole program, from its sources to its findings.
#pragma once

#include "report/program.hpp"
#include "runtime/build.hpp"

namespace clinic::runtime {

// The program runs unconfined, on our standard input, output and error. Throws
// `support::UserError` for wrong usage or set-up.
report::ProgramResult check_program(const Settings& settings);

// The same, for what `build` has made.
report::ProgramResult check_executable(const Settings& settings, const Built& built);

}  // namespace clinic::runtime
