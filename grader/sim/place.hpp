// Who did something, and where in the source.
#pragma once

#include <cstdint>

#include "sim/lanes.hpp"

namespace clinic::sim {

// The innermost line of the user's own files. Number 0 is no line.
struct Line {
  static constexpr int kMostFiles = 1 << 10;
  static constexpr int kMostLines = 1 << 22;

  std::uint32_t file : 10 = 0;  // as the PTX numbers them
  std::uint32_t number : 22 = 0;
  std::uint32_t context = 0;  // the calls that lead to it: an index into `Ending::callers`

  explicit operator bool() const { return number != 0; }
  bool operator==(const Line& other) const { return file == other.file && number == other.number; }
  [[nodiscard]] Line in(std::uint32_t calls) const { return {file, number, calls}; }
};

// By rank: of the block in the grid, and of the thread in the block.
struct Thread {
  std::uint32_t block = 0;
  std::uint32_t rank = 0;

  bool operator==(const Thread&) const = default;
};

enum class ThreadState : std::uint8_t { running, at_barrier, at_warp_sync };

enum class Action : std::uint8_t { read, write, atomic_read, atomic_write };

constexpr bool writes(Action action) {
  return action == Action::write || action == Action::atomic_write;
}
constexpr bool is_atomic(Action action) {
  return action == Action::atomic_read || action == Action::atomic_write;
}

// A block that is running. Seats count from 0, and one is used again once its block has ended.
struct Resident {
  std::uint32_t block = 0;
  std::uint32_t seat = 0;
};

// Some lanes of one warp, at one instruction.
struct Actors {
  Resident resident;
  std::uint32_t warp = 0;
  Mask lanes = 0;
  Line line;

  [[nodiscard]] Thread thread(unsigned lane) const {
    return {resident.block, warp * kWarpSize + lane};
  }
};

}  // namespace clinic::sim
