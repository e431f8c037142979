#include "cost/sampler.hpp"

#include <doctest/doctest.h>

#include <algorithm>
#include <vector>

#include "support/random.hpp"

namespace clinic::cost {
namespace {

std::vector<std::uint32_t> taken(const Sampling& sampling, std::uint64_t blocks,
                                 const std::function<double(std::uint32_t)>& work,
                                 double estimate = 1, bool in_order = false) {
  Sampler sampler(sampling, blocks, in_order);
  std::vector<std::uint32_t> ranks;
  while (const auto rank = sampler.next(false, [&] { return estimate; })) {
    ranks.push_back(*rank);
    sampler.ended(work(*rank));
  }
  return ranks;
}

double alike(std::uint32_t /*rank*/) { return 10; }

TEST_CASE("a launch that is run whole has each block once, wherever its sample ends") {
  support::Random random(1);
  for (int round = 0; round < 300; ++round) {
    const int blocks = round < 20 ? round + 1 : random.between(1, 3000);
    auto ranks = taken({.least_work = 10.0 * random.between(0, blocks)}, blocks, alike);
    std::ranges::sort(ranks);
    REQUIRE(std::ssize(ranks) == blocks);
    CHECK(std::ranges::adjacent_find(ranks) == ranks.end());
    CHECK(ranks.back() == blocks - 1);
  }
}

TEST_CASE("a sample has both ends, lies evenly over the grid, and grows while its blocks differ") {
  constexpr Sampling kSampling{3000, 50'000, 100'000};
  constexpr std::uint32_t kBlocks = 1 << 20;
  const auto ranks = taken(kSampling, kBlocks, alike);
  CHECK(ranks.size() == 300);
  CHECK(ranks[0] == 0);
  CHECK(ranks[1] == kBlocks - 1);
  for (std::uint32_t tenth = 0; tenth < 10; ++tenth) {
    CHECK(std::abs(std::ranges::count(ranks, tenth,
                                      [](std::uint32_t rank) { return rank * 10 / kBlocks; }) -
                   30) <= 3);
  }
  CHECK(taken(kSampling, kBlocks, [](std::uint32_t rank) { return 20.0 * rank / kBlocks; }).size() >
        4000);
}

TEST_CASE("a hopeless launch is left at its sample, and blocks that may wait are taken in order") {
  constexpr Sampling kSampling{.least_work = 100, .hopeless = 5};
  CHECK(taken(kSampling, 1000, alike, 4).size() == 1000);
  CHECK(taken(kSampling, 1000, alike, 6).size() == 10);
  CHECK(taken(kSampling, 1000, alike, 6, true).back() == 9);
}

}  // namespace
}  // namespace clinic::cost
