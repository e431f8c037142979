#include "lab/expected.hpp"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <numeric>

namespace clinic::lab {
namespace {

using Wrong = std::vector<Mismatch::Element>;

bool same_bytes(const engine::Bytes& a, const engine::Bytes& b) {
  return a.size() == b.size() && (a.empty() || std::memcmp(a.data(), b.data(), a.size()) == 0);
}

// Each element that is left over is paired with one that is missing.
Wrong wrong_in_any_order(std::size_t size, const Expected& expected, const engine::Bytes& got) {
  const auto order = [size](const engine::Bytes& a, std::size_t i, const engine::Bytes& b,
                            std::size_t j) {
    return std::memcmp(&a[i * size], &b[j * size], size);
  };
  const auto sorted = [&](const engine::Bytes& bytes) {
    std::vector<std::size_t> indices(expected.unordered);
    std::iota(indices.begin(), indices.end(), 0);
    std::ranges::stable_sort(indices,
                             [&](auto i, auto j) { return order(bytes, i, bytes, j) < 0; });
    return indices;
  };
  const auto have = sorted(got);
  const auto want = sorted(expected.bytes);
  std::vector<std::size_t> extra;
  std::vector<std::size_t> missing;
  for (std::size_t i = 0, j = 0; i < have.size() || j < want.size();) {
    const int side = i == have.size()   ? 1
                     : j == want.size() ? -1
                                        : order(got, have[i], expected.bytes, want[j]);
    if (side < 0) extra.push_back(have[i]);
    if (side > 0) missing.push_back(want[j]);
    i += side <= 0 ? 1 : 0;
    j += side >= 0 ? 1 : 0;
  }
  std::ranges::sort(extra);
  Wrong wrong;
  for (std::size_t i = 0; i < extra.size(); ++i) wrong.push_back({extra[i], missing[i]});
  return wrong;
}

Wrong wrong_elements(const engine::Buffer& buffer, const Expected& expected,
                     const engine::Bytes& got) {
  if (same_bytes(got, expected.bytes)) return {};
  const engine::Element element = buffer.element;
  Wrong wrong = wrong_in_any_order(element.size, expected, got);
  // Walking the flags is much quicker than indexing them, and a GPU's case has millions.
  auto is_scratch = buffer.scratch.begin();
  for (std::size_t i = 0, count = buffer.count(); i < count; ++i) {
    if ((!buffer.scratch.empty() && *is_scratch++) || i < expected.unordered) continue;
    const std::byte* have = &got[i * element.size];
    const std::byte* want = &expected.bytes[i * element.size];
    const double tolerance = expected.tolerances.empty() ? 0 : expected.tolerances[i];
    const bool right = element.kind == engine::Element::Kind::floating
                           ? element.number(have) == element.number(want) ||
                                 std::abs(element.number(have) - element.number(want)) <= tolerance
                           : std::memcmp(have, want, element.size) == 0;
    if (!right) wrong.push_back({i, i});
  }
  return wrong;
}

}  // namespace

std::optional<Mismatch> compare(const engine::Launch& launch, std::span<const Expected> expected,
                                std::span<const engine::Bytes> got) {
  for (const Expected& one : expected) {
    Wrong wrong = wrong_elements(launch.buffers[one.buffer], one, got[one.buffer]);
    if (!wrong.empty()) return Mismatch{&one, std::move(wrong)};
  }
  return std::nullopt;
}

}  // namespace clinic::lab
