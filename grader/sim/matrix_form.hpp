// An instruction of the tensor cores, decoded. The whole warp carries it out on small matrices,
// called tiles, whose elements are spread over the lanes' registers.
#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "sim/alu/product.hpp"
#include "sim/lanes.hpp"

namespace clinic::sim {

// Which elements of a tile some registers hold: a lane's element `i` is the tile's element
// `of_lane[lane] + of_element[i]`. A fragment is one of these, and so is a request to memory.
struct Placement {
  unsigned bits = 0;      // of an element
  unsigned row_bits = 0;  // of each row, which is filled from its low end
  Mask lanes = kAllLanes;
  std::array<std::uint16_t, kWarpSize> of_lane{};
  std::vector<std::uint16_t> of_element;

  [[nodiscard]] unsigned bytes() const { return of_element.size() * bits / 8; }  // of a lane
  [[nodiscard]] unsigned rows() const { return (8 * bytes() + row_bits - 1) / row_bits; }
};

struct MatrixForm {
  enum class Kind : std::uint8_t {
    load,       // from in[0], with in[1] elements from one line of memory to the next
    store,      // to such a place
    load_rows,  // ldmatrix: each lane's in[0] is the address of a line
    transpose,  // movmatrix
    multiply,
  };
  Kind kind = Kind::multiply;
  std::vector<Placement> inputs;  // the arguments are their rows, one after the other
  Placement result;
  alu::Product product;

  // Of a load or a store.
  std::vector<Placement> requests;  // as an H100 makes them
  unsigned lines = 0;               // of the tile
  unsigned length = 0;              // of each, in elements
  bool is_crosswise = false;        // the lines of memory are the columns of the tile
};

}  // namespace clinic::sim
