// An access as a few runs of bytes, for those who need not look at each lane.
#pragma once

#include <algorithm>

#include "sim/events.hpp"

namespace clinic::sim {

// Calls `visit(first, end, lanes)` for each run of neighbouring lanes in which every lane has the
// place of the one before it, or the next place.
template <class Visit>
[[gnu::always_inline]] inline void for_each_run(const Access& access, Visit visit) {
  const Row& offsets = *access.offsets;
  const Mask lanes = access.by.lanes;
  const std::uint64_t size = access.size;
  if (access.is_consecutive) return visit(offsets[0], offsets[0] + kWarpSize * size, lanes);
  const Mask starts = lanes & (~(lanes << 1) | access.breaks);
  Mask ends = lanes & (~(lanes >> 1) | starts >> 1);
  for (const unsigned first : Lanes(starts)) {
    const unsigned last = first_lane(ends) % kWarpSize;
    ends &= ends - 1;
    visit(offsets[first], offsets[last] + size,
          static_cast<Mask>(low_bits(last + 1) & ~low_bits(first)));
  }
}

// For a range of the bits in an array of words: calls `visit(word, bits)` for each word of it.
template <unsigned word_bits, class Visit>
[[gnu::always_inline]] inline void for_each_word(std::uint64_t first, std::uint64_t end,
                                                 Visit visit) {
  while (first < end) {
    const std::uint64_t count = std::min(end - first, word_bits - first % word_bits);
    visit(first / word_bits, low_bits(count) << first % word_bits);
    first += count;
  }
}

}  // namespace clinic::sim
