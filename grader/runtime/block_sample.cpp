#include "runtime/block_sample.hpp"

#include <algorithm>
#include <array>

#include "support/random.hpp"

namespace clinic::runtime {
namespace {

constexpr std::size_t kTellingBlocks = 1000;
constexpr Seconds kTimeToJudgePace{0.04};
constexpr Seconds kLongestSample{1.5};
constexpr double kUseOfFurtherCore = 0.6;

// Shares of the time that is left, so that there is always some for later launches.
constexpr double kShareToRunWhole = 0.35;
constexpr double kShareOfSample = 0.12;
constexpr double kMostShareOfWhole = 0.6;
constexpr double kMostShareOfSample = 0.3;

}  // namespace

std::vector<std::uint32_t> telling_blocks(sim::Dim3 grid, std::uint64_t seed) {
  std::vector<std::uint32_t> ranks;
  const auto add = [&](int x, int y, int z) {
    ranks.push_back((std::int64_t{z % grid.z} * grid.y + y % grid.y) * grid.x + x % grid.x);
  };
  const auto along = [](int size, int choice) {
    return std::array{size - 1, 0, std::max(size - 2, 0), 1, size / 2}.at(choice);
  };
  for (const int choices : {2, 5}) {
    for (int i = 0; i < choices * choices * choices; ++i) {
      add(along(grid.x, i % choices), along(grid.y, i / choices % choices),
          along(grid.z, i / choices / choices));
    }
  }
  for (support::Random random(seed); ranks.size() < kTellingBlocks;) {
    const auto [x, y, z] = grid.place(static_cast<std::int64_t>(random.next() % grid.count()));
    add(x, y, z);
    add(x + 1, y, z);
    add(x, y + 1, z);
    add(x, y, z + 1);
  }
  return ranks;
}

BlockSample::BlockSample(sim::Dim3 grid, std::uint64_t schedule, Seconds time_left, unsigned cores)
    : count_(grid.count()),
      is_reversed_(schedule == 1),
      time_left_(time_left),
      speed_up_(1 + kUseOfFurtherCore * (cores - 1)),
      chosen_(telling_blocks(grid, schedule), count_) {}

void BlockSample::rewind() {
  chosen_.rewind();
  given_ = 0;
  run_start_ = Clock::now();
}

bool BlockSample::takes_all() {
  if (const Seconds taken = Clock::now() - run_start_;
      !in_order_ && given_ != 0 && taken >= kTimeToJudgePace) {
    in_order_ =
        taken / given_ * count_ / speed_up_ <= kShareToRunWhole * time_left_ ? count_ : given_;
  }
  return in_order_ == count_;
}

std::optional<std::uint32_t> BlockSample::next_block(bool is_needed) {
  if (takes_all() || given_ < in_order_.value_or(count_)) {
    if (given_ == count_) return std::nullopt;
    const std::uint32_t rank = is_reversed_ ? count_ - ++given_ : given_++;
    if (in_order_ != count_) chosen_.leave_out(rank);
    return rank;
  }
  const bool has_last = given_ > in_order_.value_or(count_);
  if (!is_needed && has_last && given_ >= most_given_ &&
      Clock::now() - start_ > std::min(kLongestSample, kShareOfSample * time_left_)) {
    return std::nullopt;
  }
  most_given_ = std::max(most_given_, ++given_);
  return chosen_.next_block(is_needed);
}

bool BlockSample::is_overdue() {
  const double share = in_order_ == count_ ? kMostShareOfWhole : kMostShareOfSample;
  return was_overdue_ |= Clock::now() - start_ > share * time_left_;
}

}  // namespace clinic::runtime
