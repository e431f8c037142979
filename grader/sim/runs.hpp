// An access as a few runs of bytes, for those who need not look at each lane.
#pragma once

#include <algorithm>
#include <cstring>

#include "sim/events.hpp"

namespace clinic::sim {

// The lanes whose offset is neither that of the lane before, nor `size` more.
inline Mask breaks_in(const Row& offsets, std::uint64_t size) {
  Quad breaks{};
#pragma GCC unroll 8
  for (unsigned i = 0; i < kQuads; ++i) {
    Quad before{0, offsets[0], offsets[1], offsets[2]};
    if (i != 0) std::memcpy(&before, &offsets[4 * i - 1], sizeof before);
    breaks |= Quad(((quads_of(offsets)[i] - before) & ~size) != 0) & (std::uint64_t{1} << (4 * i));
  }
  return static_cast<Mask>(bits_in(breaks << Quad{0, 1, 2, 3}));
}

// Calls `visit(first, end, lanes)` for each run of neighbouring lanes in which every lane has the
// place of the one before it, or the next place.
template <class Visit>
[[gnu::always_inline]] inline void for_each_run(const Access& access, Visit visit) {
  const Row& offsets = *access.offsets;
  const Mask lanes = access.by.lanes;
  const std::uint64_t size = access.size;
  if (access.is_consecutive) return visit(offsets[0], offsets[0] + kWarpSize * size, lanes);
  if (std::has_single_bit(lanes)) {
    return visit(offsets[first_lane(lanes)], offsets[first_lane(lanes)] + size, lanes);
  }
  const Mask starts = lanes & (~(lanes << 1) | breaks_in(offsets, size));
  Mask ends = lanes & (~(lanes >> 1) | starts >> 1);
  for (const unsigned first : Lanes(starts)) {
    const unsigned last = first_lane(ends);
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
