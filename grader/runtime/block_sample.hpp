// The blocks of one launch under `check --sample`. It starts in the usual order. If the first
// blocks show that the whole launch would take too long, it goes on with those where faults live.
#pragma once

#include <chrono>
#include <optional>

#include "engine/chosen_blocks.hpp"
#include "sim/shape.hpp"

namespace clinic::runtime {

using Seconds = std::chrono::duration<double>;

// Best first: the corners, the blocks beside them and the middles of the edges, and then blocks
// from the seed, each with its neighbours. A rank may come more than once.
std::vector<std::uint32_t> telling_blocks(sim::Dim3 grid, std::uint64_t seed);

class BlockSample final : public sim::BlockSource {
 public:
  // `time_left` is for this launch and all that follow. Run whole, it would have so many `cores`.
  BlockSample(sim::Dim3 grid, std::uint64_t schedule, Seconds time_left, unsigned cores);

  void rewind() override;
  bool takes_all() override;
  std::optional<std::uint32_t> next_block(bool is_needed) override;

  [[nodiscard]] bool has_skipped() const { return most_given_ != 0; }

  // Once this has been true, the launch is to be abandoned in the middle of a block.
  bool is_overdue();
  [[nodiscard]] bool was_overdue() const { return was_overdue_; }

 private:
  using Clock = std::chrono::steady_clock;

  std::uint64_t count_;
  bool is_reversed_;
  Seconds time_left_;
  double speed_up_;
  Clock::time_point start_ = Clock::now();
  Clock::time_point run_start_;
  engine::ChosenBlocks chosen_;
  std::uint64_t given_ = 0;  // in this run

  // Every run of the launch gets at least the blocks that an earlier one had.
  std::optional<std::uint64_t> in_order_;
  std::uint64_t most_given_ = 0;
  bool was_overdue_ = false;
};

}  // namespace clinic::runtime
