#include "lab/expected.hpp"

#include <doctest/doctest.h>

#include <cmath>

#include "lab/setup.hpp"

namespace clinic::lab {
namespace {

// The indices at which `got` is wrong.
template <class T>
std::vector<std::size_t> wrong(
    const std::vector<T>& right, const std::vector<T>& got,
    const std::function<void(Details)>& refine = [](Details) {}) {
  Setup setup({1, 1}, Random(1));
  refine(setup.output("out", right));
  const CaseData data = std::move(setup).finish();
  const auto bytes = std::as_bytes(std::span(got));
  const engine::Bytes buffer(bytes.begin(), bytes.end());
  std::vector<std::size_t> indices;
  if (const auto mismatch = compare(data.launch, data.expected, {&buffer, 1})) {
    for (const auto& element : mismatch->wrong) indices.push_back(element.index);
  }
  return indices;
}

using Indices = std::vector<std::size_t>;

TEST_CASE("floats are compared as numbers, and NaN is never right") {
  CHECK(wrong<float>({0, 1, 2}, {-0.0F, 1, 2}).empty());
  CHECK(wrong<float>({0, 1, 2}, {0, NAN, std::nextafter(2.0F, 3.0F)}) == Indices{1, 2});
  CHECK(wrong<float>({1, 1, 1}, {1.25F, 2, NAN}, [](Details out) {
          out.tolerance({0.5, 0.5, 1e30});
        }) == Indices{1, 2});
}

TEST_CASE("integers too large for a double are still told apart") {
  const long long large = 1LL << 60;
  CHECK(wrong<long long>({large}, {large + 1}) == Indices{0});
}

TEST_CASE("ignored elements may hold anything") {
  CHECK(wrong<int>({1, 2, 3}, {1, 9, 9},
                   [](Details out) { out.ignore([](int i) { return i == 1; }); }) == Indices{2});
}

TEST_CASE("in any order, each value must still come as often") {
  const auto any_order = [](Details out) { out.in_any_order(3); };
  CHECK(wrong<int>({1, 2, 2, 7}, {2, 1, 2, 7}, any_order).empty());
  CHECK(wrong<int>({1, 2, 2, 7}, {1, 1, 2, 7}, any_order) == Indices{1});
  CHECK(wrong<int>({1, 2, 2, 7}, {7, 2, 2, 1}, any_order) == Indices{0, 3});
}

TEST_CASE("an output's garbage is never its right answer") {
  std::vector<unsigned char> every_byte;
  for (int value = 0; value < 256; ++value) every_byte.push_back(value);
  Setup setup({1, 1}, Random(1));
  setup.output("out", every_byte);
  const CaseData data = std::move(setup).finish();
  const auto mismatch = compare(data.launch, data.expected, {&data.launch.buffers[0].bytes, 1});
  REQUIRE(mismatch);
  CHECK(mismatch->wrong.size() == 256);
}

}  // namespace
}  // namespace clinic::lab
