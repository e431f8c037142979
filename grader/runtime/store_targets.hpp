// What a kernel can write to, whichever of its blocks run and whatever its data.
#pragma once

#include <vector>

#include "ptx/module.hpp"

namespace clinic::runtime {

struct StoreTargets {
  std::vector<bool> parameters;  // through a pointer that is or lies in each
  bool variables = false;        // the module's
  bool anything = false;         // as through a pointer that it loads
};

// For an optimised build, which has inlined its calls.
StoreTargets store_targets(const ptx::Module& module, const ptx::Function& kernel);

}  // namespace clinic::runtime
