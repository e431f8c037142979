#include "lab/setup.hpp"

#include <doctest/doctest.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>
#include <set>

namespace clinic::lab {
namespace {

TEST_CASE("the rounding bound admits any order of addition, and not a lost term") {
  for (const int terms : {1, 2, 7, 300}) {
    Setup setup({1, 1}, Random(terms));
    std::vector<float> values = setup.reals(terms);
    values[0] = 0.3F;
    const double exact = std::accumulate(values.begin(), values.end(), 0.0);
    double magnitude = 0;
    for (const float value : values) magnitude += std::abs(value);
    const double bound = rounding_bound(terms, magnitude);
    CHECK(bound < values[0] / 100);

    // Sorted, the partial sums are as large as they can be.
    std::ranges::sort(values);
    for (int order = 0; order < 20; ++order) {
      const float sum = std::accumulate(values.begin(), values.end(), 0.0F);
      CHECK(std::abs(double{sum} - static_cast<float>(exact)) <= bound);
      setup.random().shuffle(std::span(values));
    }
  }
}

TEST_CASE("drawn ints have the edges of their range, and nothing outside it") {
  std::set<int> any;
  std::set<int> narrow;
  for (int seed = 0; seed < 40; ++seed) {
    Setup setup({1, 32}, Random(seed));
    for (const int value : setup.ints(400)) any.insert(value);
    for (const int value : setup.ints(400, 5, 70'000)) narrow.insert(value);
  }
  for (const int edge : {INT_MIN, INT_MAX, 0, -1, (1 << 24) + 1}) CHECK(any.contains(edge));
  CHECK(narrow.contains(65'536));
  CHECK(*narrow.begin() == 5);
  CHECK(*narrow.rbegin() == 70'000);
}

TEST_CASE("addends reach both ends of an int, and no sum of them leaves it") {
  std::set<int> seen;
  for (int seed = 0; seed < 200; ++seed) {
    const int group = 1 + seed % 9;
    const std::vector<int> values = Setup({1, 4}, Random(seed)).addends(3 * group, group);
    seen.insert(values.begin(), values.end());
    for (auto first = values.begin(); first != values.end(); first += group) {
      std::array<std::int64_t, 2> sums{};
      std::for_each(first, first + group, [&](int value) { sums.at(value > 0 ? 1 : 0) += value; });
      REQUIRE(sums[0] >= INT_MIN);
      REQUIRE(sums[1] <= INT_MAX);
    }
  }
  CHECK(seen.contains(INT_MIN));
  CHECK(seen.contains(INT_MAX));
}

TEST_CASE("eighths are zero only where a range is given") {
  Setup setup({1, 32}, Random(1));
  CHECK(std::ranges::count(setup.eighths(5000), 0) == 0);
  std::int64_t zeros = 0;
  for (int i = 0; i < 20; ++i) zeros += std::ranges::count(setup.eighths(500, 8), 0);
  CHECK(zeros > 0);
}

TEST_CASE("drawn bytes reach both ends of their range") {
  Setup setup({1, 1}, Random(1));
  const auto [least, most] = std::ranges::minmax(setup.bytes(200, 250, 255));
  CHECK(least == 250);
  CHECK(most == 255);
}

}  // namespace
}  // namespace clinic::lab
