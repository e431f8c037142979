// Where an H100 keeps a tile's elements, and by which requests it moves them. The ISA fixes the
// first for mma and ldmatrix. The rest is what CUDA 13.0's machine code for sm_90 does.
#pragma once

#include <vector>

#include "sim/matrix_form.hpp"

namespace clinic::sim::decode {

// A tile is cut into blocks of eight lines. Four neighbouring lanes share each line of a block.
struct Tiling {
  unsigned lines = 0;
  unsigned length = 0;
  unsigned bits = 0;     // of an element
  unsigned run = 0;      // elements of a block that each lane has, side by side
  unsigned stacked = 1;  // blocks that lie one under another before the next to the right

  [[nodiscard]] unsigned blocks() const { return lines / 8 * length / (4 * run); }
};

// `is_turned` transposes each block, which must be square.
Placement fragment_of(const Tiling& tiling, bool is_turned = false);

// A lane moves its own run of each block at once. Across the lines, it moves each element alone,
// except that a block of 16-bit elements is turned on the way.
std::vector<Placement> plain_requests(const Tiling& tiling, bool is_crosswise);

// As by ldmatrix: each of eight lanes fetches one 16-byte line of a block, for up to `most` blocks.
std::vector<Placement> line_requests(const Tiling& tiling, bool is_crosswise, unsigned most);

}  // namespace clinic::sim::decode
