#include <doctest/doctest.h>

#include <bit>
#include <cmath>
#include <set>

#include "engine/conformance/notation.hpp"

namespace clinic::engine::conformance {
namespace {

Words operands_of(const Family& family) {
  return draw_operands(instruction_suite("sample", {&family, 1}).probes.front());
}

TEST_CASE("braces expand as in a shell") {
  CHECK(expand("a{,b{1,2}}.{c,d}") ==
        std::vector<std::string>{"a.c", "a.d", "ab1.c", "ab1.d", "ab2.c", "ab2.d"});
}

TEST_CASE("every pair of edge values is drawn") {
  const Words words = operands_of({"add.f64", "T = T T"});
  std::set<std::pair<Word, Word>> pairs;
  for (std::size_t i = 0; i < words.size(); i += kOperandsEach)
    pairs.emplace(words[i], words[i + 1]);
  const Words edges{0, 1, 0x8000000000000000, 0x7fefffffffffffff, 0xfff0000000000000};
  for (const Word a : edges) {
    for (const Word b : edges) CHECK(pairs.contains({a, b}));
  }
}

TEST_CASE("clustered predicates give warps that are all false, all true and mixed") {
  const Words words = operands_of({"vote.sync.all.pred", "T = ~T"});
  std::set<Word> counts;
  for (std::size_t start = 0; start < words.size(); start += 32 * kOperandsEach) {
    Word count = 0;
    for (std::size_t lane = 0; lane < 32; ++lane) count += words[start + (lane * kOperandsEach)];
    counts.insert(count);
  }
  for (const Word count : {0, 1, 31, 32}) CHECK(counts.contains(count));
}

TEST_CASE("no finite operand is larger than its rule allows") {
  const Words words = operands_of({"sin.approx.f32", "T = T", "", {.largest = 3}});
  float largest = 0;
  for (const Word word : words) {
    const auto value = std::bit_cast<float>(static_cast<std::uint32_t>(word));
    if (std::isfinite(value)) largest = std::max(largest, std::abs(value));
  }
  CHECK(largest == 3);
}

}  // namespace
}  // namespace clinic::engine::conformance
