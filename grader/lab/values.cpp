// The data that a `Setup` draws.
#include <algorithm>
#include <cmath>

#include "lab/setup.hpp"

namespace clinic::lab {

// The ends and 0 come first.
std::vector<int> edges_of(int low, int high) {
  std::vector<int> edges;
  const auto add = [&](std::int64_t value) {
    if (value < low || value > high || std::ranges::count(edges, value) != 0) return;
    edges.push_back(static_cast<int>(value));
  };
  for (const std::int64_t value : {low, high, 0, 1, -1}) add(value);
  add(std::int64_t{low} + 1);
  add(std::int64_t{high} - 1);
  for (const int bits : {7, 8, 15, 16, 24, 30}) {
    for (const int step : {-1, 0, 1}) {
      add((1 << bits) + step);
      add(-(1 << bits) - step);
    }
  }
  return edges;
}

// Most values stay as they were drawn, since each shape has only a case or two to show a wrong sum.
template <class T>
void Setup::add_edges(std::vector<T>& values, const std::vector<T>& edges) const {
  Random random(Random(random_).next(), "edges");
  const int longest = random.pick({0, 1, 8, 2 * block_size()});
  if (!with_edges_ || longest == 0) return;
  const int count = static_cast<int>(values.size());
  const int last = static_cast<int>(edges.size()) - 1;
  for (int at = random.between(-longest, 2 * longest); at < count;) {
    const T edge = edges[random.between(0, random.one_in(2) ? std::min(last, 2) : last)];
    const int end = at + random.between(1, longest);
    std::fill(values.begin() + std::max(at, 0), values.begin() + std::clamp(end, 0, count), edge);
    at = end + random.between(0, 5 * longest);
  }
}

std::vector<int> Setup::ints(int count, int low, int high) {
  std::vector<int> values(count);
  for (int& value : values) value = random_.between(low, high);
  add_edges(values, edges_of(low, high));
  return values;
}

std::vector<unsigned char> Setup::bytes(int count, int low, int high) {
  const std::vector<int> values = ints(count, low, high);
  return {values.begin(), values.end()};
}

// Each sign has an int's worth to share out. In half of the groups, one value takes what is left.
std::vector<int> Setup::addends(int count, int group) {
  std::vector<int> values = ints(count, INT_MIN / group, INT_MAX / group);
  for (int first = 0; first < count; first += group) {
    if (random_.one_in(2)) continue;
    const std::span part = std::span(values).subspan(first, std::min(group, count - first));
    const bool positive = random_.one_in(2);
    const bool alone = random_.one_in(2);
    int& greedy = part[random_.between(0, static_cast<int>(part.size()) - 1)] = 0;
    int left = positive ? INT_MAX : INT_MIN;
    for (int& value : part) {
      if (alone) value = 0;
      if ((value > 0) == positive) left -= value;
    }
    greedy = left;
  }
  return values;
}

std::vector<float> Setup::eighths(int count, int largest) {
  const int most = 8 * largest;
  // Values of one sign pile up, and tiny ones of both often cancel.
  const auto [low, high] = random_.pick<std::pair<int, int>>(
      {{-most, most}, {-most, most}, {-most, most}, {-1, 1}, {most / 2, most}, {-most, -most / 2}});
  const std::vector<int> steps = ints(count, low, high);
  std::vector<float> values(count);
  std::ranges::transform(steps, values.begin(), [](int n) { return static_cast<float>(n) / 8; });
  return values;
}

std::vector<float> Setup::eighths(int count) {
  std::vector<float> values(count);
  for (float& value : values) {
    const int steps = random_.between(-64, 63);
    value = static_cast<float>(steps == 0 ? 64 : steps) / 8;
  }
  return values;
}

std::vector<float> Setup::reals(int count) {
  std::vector<float> values(count);
  for (float& value : values) {
    value = static_cast<float>(random_.between(-(1 << 30), 1 << 30)) * 0x1p-30F;
  }
  add_edges(values, {-1, 1, 0, 0x1p-12F, -0x1p-12F, 0x1p-25F, -0x1p-25F});
  return values;
}

std::vector<float> Setup::reals(int count, float largest) {
  Random random = scales_;
  const int most = std::ilogb(largest);
  const auto power = [&](int highest) {
    return std::ldexp(1.0F, random.between(std::min(-30, highest), highest));
  };
  const float scale = random.pick({largest, power(most), power(std::min(most, 30)), 1.0F});
  std::vector<float> values = reals(count);
  for (float& value : values) value *= with_edges_ ? std::min(scale, largest) : 1;
  return values;
}

}  // namespace clinic::lab
