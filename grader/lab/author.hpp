// All that a lab.cpp needs.
#pragma once

#include <algorithm>
#include <climits>
#include <numeric>
#include <vector>

#include "lab/plan.hpp"
#include "lab/sweep.hpp"

namespace clinic::lab {

using check::Kind;
using compile::HostCode;
using engine::Half;

}  // namespace clinic::lab
