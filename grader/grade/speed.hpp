// A lab's case for speed: its profile, and the points that its estimate earns.
#pragma once

#include <functional>

#include "grade/grader.hpp"
#include "grade/trial.hpp"

namespace clinic::grade {

// A case for speed is simulated whole, and its output is checked, unless a sample of its blocks
// shows that it earns nothing. Any other case is sampled if it is large.
Trial profile_case(const Runnable& runnable, bool records, CaseCache& cache, std::size_t index,
                   const std::function<bool()>& is_needless);

// Fails a right answer that falls short of the last rung, and names its bottleneck.
void hold_to_speed(const lab::Case& one, Trial& trial);

// None unless it is a case for speed, and nothing else is wrong with it.
std::optional<Speed> speed_of(const lab::Case& one, const Trial& trial,
                              const engine::Launch& launch);

// Of the check's points: from 0 at the first rung to 1 at the last, by the logarithm.
double share_earned(const Speed& speed);

}  // namespace clinic::grade
