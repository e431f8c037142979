// A kernel's source, with each line shaded by its share of the time.
#pragma once

#include <string>

#include "report/profile/result.hpp"

namespace clinic::report {

// The stretches of each file that the kernel runs, and of a very long kernel those that take
// longest. It needs profile.css.
std::string shaded_source(const ProfileResult& result, const cost::KernelProfile& kernel);

}  // namespace clinic::report
