// A lab's case on the engine: new memory and variables, its buffers in, one launch, its buffers
// out.
#pragma once

#include "engine/engine.hpp"

namespace clinic::engine {

// The buffers take the slots that follow the debug build's variables, in order.
Outcome simulate(const Kernel& kernel, const Launch& launch, LaunchOptions options = {});

}  // namespace clinic::engine
