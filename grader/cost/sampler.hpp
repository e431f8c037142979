// Chooses the blocks of a launch that are simulated, and when they are enough.
#pragma once

#include <cstdint>
#include <functional>
#include <limits>
#include <optional>
#include <set>

namespace clinic::cost {

// Work is in the simulator's steps, as its limits count them.
struct Sampling {
  // A sample takes at least this much, and goes on up to the most while its blocks differ.
  double least_work = 1'500'000;
  double most_work = 16'000'000;

  // A launch is run whole if that takes no more, unless its estimate is over `hopeless`.
  double whole_work = 24'000'000;
  double hopeless = std::numeric_limits<double>::infinity();  // microseconds
};

// The first block and the last come first, and stand for themselves alone. The others come in steps
// of the golden ratio, so that however many are taken lie evenly over the grid.
class Sampler {
 public:
  // Blocks that may wait for earlier ones are taken `in_order`.
  Sampler(const Sampling& sampling, std::uint64_t blocks, bool in_order);

  // `estimate` is asked now and then, for the whole launch's microseconds.
  std::optional<std::uint32_t> next(bool is_needed, const std::function<double()>& estimate);
  void ended(double work);

  [[nodiscard]] std::uint64_t blocks_done() const { return done_; }

  // Whether those that stand for themselves have just ended, and no other has started.
  [[nodiscard]] bool starts_sample() const { return !in_order_ && done_ == 2 && started_ == 2; }

 private:
  bool has_enough(const std::function<double()>& estimate);

  Sampling sampling_;
  std::uint64_t blocks_;
  bool in_order_;
  std::uint64_t stride_ = 1;
  std::set<std::uint64_t> taken_;  // out of order
  std::uint64_t next_in_order_ = 0;
  std::uint64_t started_ = 0;
  std::uint64_t done_ = 0;
  double work_ = 0;
  double squares_ = 0;  // of each block's work
  double next_look_ = sampling_.least_work;
};

}  // namespace clinic::cost
