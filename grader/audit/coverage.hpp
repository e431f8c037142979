// How much of its contract's ranges a lab's cases visit.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "lab/lab.hpp"

namespace clinic::audit {

// A sentence for each range that the cases of that seed leave a gap in or go outside, and for each
// argument that has none. Cases for the GPU alone do not count, so that scores need no GPU.
std::vector<std::string> coverage_faults(const lab::Lab& lab, std::uint64_t seed);

}  // namespace clinic::audit
