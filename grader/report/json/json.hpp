#pragma once

#include <span>
#include <string>
#include <string_view>

#include "grade/result.hpp"
#include "report/profile/result.hpp"
#include "report/program.hpp"

namespace clinic::report {

// One object, as docs/commands.md describes it. Like the others, it ends with a newline.
std::string to_json(const grade::Result& result);

// An array of those objects.
std::string to_json(std::span<const grade::Result> results);

// As docs/checking-programs.md describes it.
std::string to_json(const ProgramResult& result);

// As docs/profiling.md describes it.
std::string to_json(const ProfileResult& result);

// From what that gave. It has no kernels if `json` is anything else.
EarlierRun run_in(std::string_view json);

}  // namespace clinic::report
