// Tells a build that the machine spoilt from one that the source did. A compiler that lacks room,
// or one of whose steps is killed, often blames a line of the source.
#pragma once

#include <string>
#include <string_view>

namespace clinic::compile {

// Each gives what is wrong with the machine and what to do, or else nothing.

std::string machine_fault_in(std::string_view whole_log);

// For right after a build. `folder` is where it kept its files, if it had any.
std::string shortage(const std::string& folder);

}  // namespace clinic::compile
