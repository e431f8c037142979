// A source of a few blocks: those that were asked for, and then only such as they wait for.
#pragma once

#include <set>
#include <utility>
#include <vector>

#include "sim/events.hpp"

namespace clinic::engine {

class ChosenBlocks final : public sim::BlockSource {
 public:
  ChosenBlocks(std::vector<std::uint32_t> ranks, std::uint64_t count)
      : ranks_(std::move(ranks)), count_(count) {}

  void rewind() override {
    started_.clear();
    next_chosen_ = next_other_ = 0;
  }

  // It is not given again.
  void leave_out(std::uint32_t rank) { started_.insert(rank); }

  std::optional<std::uint32_t> next_block(bool is_needed) override {
    while (next_chosen_ < ranks_.size()) {
      if (const auto [rank, is_new] = started_.insert(ranks_[next_chosen_++]); is_new) return *rank;
    }
    if (!is_needed || started_.size() == count_) return std::nullopt;
    while (!started_.insert(next_other_).second) ++next_other_;
    return next_other_;
  }

 private:
  std::vector<std::uint32_t> ranks_;
  std::uint64_t count_;
  std::set<std::uint32_t> started_;
  std::size_t next_chosen_ = 0;
  std::uint32_t next_other_ = 0;
};

}  // namespace clinic::engine
