// A lab's case on the engine: new memory and variables, its buffers in, one launch, its buffers
// out.
#pragma once

#include "engine/engine.hpp"

namespace clinic::engine {

// The buffers take the slots that follow the debug build's variables, in order.
Outcome simulate(const Kernel& kernel, const Launch& launch, LaunchOptions options = {});

// The second of two launches on one module, whose variables keep what the first left in them. The
// options' observers see only the second. There is no outcome if the first finds a fault itself.
std::optional<Outcome> simulate_after(const Kernel& kernel, const Launch& first,
                                      const Launch& second, const LaunchOptions& options);

}  // namespace clinic::engine
