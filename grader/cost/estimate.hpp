// From the cycles that a launch takes of each unit to its time.
#pragma once

#include "cost/profile.hpp"

namespace clinic::cost {

// Cycles, as `Timeline` gives them.
struct BlockTimes {
  double waiting = 0;
  double alone = 0;
  double tail = 0;
};

Occupancy occupancy_of(const sim::Shape& shape, std::uint64_t registers,
                       std::uint64_t shared_bytes);

// The blocks that a busy multiprocessor holds at once, in this launch.
double resident_blocks(const KernelProfile& kernel);

// Its lines' loads come as cycles, and those of `latency` as mere weights. It makes them times,
// and fills in the shares, the kernel's sums and its time.
void estimate(KernelProfile& kernel, const BlockTimes& all_blocks, const BlockTimes& slowest);

}  // namespace clinic::cost
