// What the compiler and the linker said of a program that did not build.
#pragma once

#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "check/finding.hpp"
#include "runtime/sites.hpp"

namespace clinic::runtime {

// The first few errors, each at a line of the user's where it has one.
std::vector<check::Finding> compile_errors(std::string_view log, const std::string& source,
                                           const UsersFiles& users_files);

std::set<std::string> undefined_symbols(std::string_view log);

// Whether it is a function of the CUDA runtime, the driver or one of NVIDIA's libraries.
bool is_nvidias(std::string_view symbol);

std::vector<check::Finding> link_errors(std::string_view log);

}  // namespace clinic::runtime
