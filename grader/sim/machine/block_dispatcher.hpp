// Starts blocks, in the schedule's order, in seats whose storage is used again and again.
#pragma once

#include <memory>
#include <vector>

#include "sim/machine/state.hpp"
#include "support/random.hpp"

namespace clinic::sim::machine {

class BlockDispatcher {
 public:
  explicit BlockDispatcher(Machine& machine);

  // Null when every block has been started, or no more would fit on a GPU.
  Block* start_next();
  void end(Block& block);

 private:
  std::unique_ptr<Block> make_seat() const;
  void start_warp(Block& block, Warp& warp);

  Machine& machine_;
  support::Random random_;
  std::vector<std::uint64_t> arguments_;  // one a row
  std::vector<std::unique_ptr<Block>> seats_;
  std::vector<Block*> free_;

  std::uint64_t count_;
  std::uint64_t started_ = 0;
  std::uint64_t next_rank_ = 0;
  std::uint64_t stride_ = 1;  // has no factor in common with `count_`, so every rank comes once
};

}  // namespace clinic::sim::machine
