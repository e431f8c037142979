// A warp's registers: a stack of frames, with the unwritten bits of each.
#pragma once

#include <array>
#include <memory>
#include <vector>

#include "sim/routine.hpp"

namespace clinic::sim::machine {

using UnwrittenRow = std::array<Unwritten, kWarpSize>;

struct Registers {
  std::vector<Row> rows;
  std::vector<Mask> unwritten;  // the lanes of a row that have any unwritten bit
  std::vector<Mask> detailed;   // those of them that `details` describes; the rest were never set
  std::vector<std::unique_ptr<UnwrittenRow>> details;

  // Starts a frame for `lanes`. Other lanes may be using the same rows for another function.
  void open(std::uint32_t first, std::uint32_t count, Mask lanes);

  // While a warp waits, its rows can be kept small, since most have values that are evenly spaced.
  // Such a row is a 1, its first value and its step; any other is a 0 and all its values.
  std::vector<std::uint64_t> packed;
  void pack();
  void unpack();
};

// One frame of those. It is good until another frame is opened.
class Frame {
 public:
  Frame(Registers& registers, std::uint32_t first, const Row* constants)
      : registers_(&registers),
        first_(first),
        rows_(registers.rows.data() + first),
        unwritten_(registers.unwritten.data() + first),
        constants_(constants) {}

  const Row& operator[](Ref ref) const {
    return ref.row != 0 ? rows_[ref.row] : constants_[ref.constant];
  }
  [[nodiscard]] Row& row(std::uint32_t row) const { return rows_[row]; }

  [[nodiscard]] Mask unwritten(Ref ref) const { return unwritten_[ref.row]; }
  void mark_written(std::uint32_t row, Mask lanes) const { unwritten_[row] &= ~lanes; }
  void set(std::uint32_t row, Mask lanes, std::uint64_t value) const {
    for (const unsigned lane : Lanes(lanes)) rows_[row][lane] = value;
    mark_written(row, lanes);
  }

  // Within the low `bits` bits. `reader` is blamed for a register that was never set.
  [[nodiscard]] Unwritten detail(Ref ref, unsigned lane, unsigned bits, const Actors& reader) const;
  void set_detail(std::uint32_t row, unsigned lane, const Unwritten& value) const;

  // Before an `Op::compute` with an unwritten input runs: works out what is unwritten in its
  // result.
  void spread(const Instruction& instruction, const Actors& by) const;

 private:
  Registers* registers_;
  std::uint32_t first_;
  Row* rows_;
  Mask* unwritten_;
  const Row* constants_;
};

// The lanes in which a predicate holds.
inline Mask truth_of(const Row& row) {
  Quad lanes{};
#pragma GCC unroll 8
  for (unsigned i = 0; i < kQuads; ++i) lanes |= (quads_of(row)[i] & 1) << (4 * i);
  return static_cast<Mask>(bits_in(lanes << Quad{0, 1, 2, 3}));
}

}  // namespace clinic::sim::machine
