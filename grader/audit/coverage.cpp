#include "audit/coverage.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <map>

#include "lab/plan.hpp"
#include "support/text.hpp"

namespace clinic::audit {
namespace {

constexpr double kFewValues = 256;
constexpr std::size_t kGapsShown = 8;

struct Visited {
  std::vector<double> values;  // in order, once all are there
  bool is_floating = false;

  [[nodiscard]] bool has_any(double low, double high) const {
    const auto found = std::ranges::lower_bound(values, low);
    return found != values.end() && *found <= high;
  }
};
using Visits = std::map<std::string, Visited>;

void visit_launch(const engine::Launch& launch, Visits& visits) {
  if (!launch.is_host_call) {
    visits["blockDim"].values.push_back(static_cast<double>(launch.shape.block.count()));
    visits["blockDim.x"].values.push_back(launch.shape.block.x);
    visits["blockDim.y"].values.push_back(launch.shape.block.y);
  }
  const auto add = [](Visited& visited, engine::Element element, const void* bytes) {
    visited.values.push_back(element.number(static_cast<const std::byte*>(bytes)));
    visited.is_floating = element.kind == engine::Element::Kind::floating;
  };
  for (const engine::Argument& argument : launch.arguments) {
    if (!argument.buffer) add(visits[argument.name], argument.element, &argument.bits);
  }
  for (const engine::Buffer& buffer : launch.buffers) {
    if (buffer.role == engine::Buffer::Role::output) continue;
    Visited& visited = visits[buffer.name];
    for (std::size_t i = 0; i < buffer.count(); ++i) {
      if (!buffer.padding.empty() && buffer.padding[i]) continue;
      add(visited, buffer.element, &buffer.bytes[i * buffer.element.size]);
    }
  }
}

using Stretch = std::pair<double, double>;

// Each must hold some value of some case.
std::vector<Stretch> stretches_in(const lab::Range& range, bool is_floating) {
  const double low = range.low;
  if (!range.high) return {{low, low}};
  const double high = *range.high;
  std::vector<Stretch> stretches;
  const auto add = [&](double first, double last) {
    first = std::max(first, low);
    last = std::min(last, high);
    if (first <= last) stretches.emplace_back(first, last);
  };
  if (range.powers_of_two) {
    for (int bits = 0; bits < 64; ++bits) add(std::ldexp(1, bits), std::ldexp(1, bits));
    return stretches;
  }
  if (!is_floating && high - low < kFewValues) {
    for (int i = 0; i <= high - low; ++i) add(low + i, low + i);
    return stretches;
  }
  for (const double value : {low, 0.0, high}) add(value, value);
  if (range.name.starts_with("blockDim")) {
    for (unsigned size = 1; size <= sim::kWarpSize; ++size) add(size, size);
    for (unsigned size = 0; size < high; size += sim::kWarpSize)
      add(size + 1, size + sim::kWarpSize);
    return stretches;
  }
  const std::array<double, 5> sizes{0, 0x1p8, 0x1p16, 0x1p24, INFINITY};
  for (std::size_t i = 0; i + 1 < sizes.size(); ++i) {
    const double least = sizes.at(i) + (is_floating && i == 0 ? 0x1p-149 : 1);
    add(least, sizes.at(i + 1));
    add(-sizes.at(i + 1), -least);
  }
  return stretches;
}

std::string fault_in(const lab::Range& range, const Visited& visited) {
  if (visited.values.empty()) return fmt::format("No case has any value of {}.", range.name);
  for (const double value : {visited.values.front(), visited.values.back()}) {
    if (value >= range.low && value <= range.high.value_or(value)) continue;
    return fmt::format("A case gives {} the value {}, which is outside its range.", range.name,
                       value);
  }
  std::vector<std::string> gaps;
  for (const auto& [low, high] : stretches_in(range, visited.is_floating)) {
    if (visited.has_any(low, high)) continue;
    gaps.push_back(low == high ? fmt::format("{}", low) : fmt::format("{} to {}", low, high));
  }
  if (gaps.empty()) return "";
  if (const std::size_t count = gaps.size(); count > kGapsShown) {
    gaps.resize(kGapsShown);
    gaps.back() = fmt::format("{} more", count - kGapsShown + 1);
  }
  return fmt::format("The cases leave out these values of {}: {}. Add cases that have them.",
                     range.name, support::listed(gaps));
}

}  // namespace

std::vector<std::string> coverage_faults(const lab::Lab& lab, std::uint64_t seed) {
  Visits visits;
  for (const lab::Case& one : lab::cases_of(lab, seed)) {
    if (one.devices != lab::Case::Devices::gpu && !one.pace)
      visit_launch(one.make().launch, visits);
  }
  std::vector<std::string> faults;
  for (const lab::Range& range : lab.ranges) {
    Visited& visited = visits[range.name];
    std::ranges::sort(visited.values);
    if (std::string fault = fault_in(range, visited); !fault.empty()) faults.push_back(fault);
  }
  for (const auto& [name, visited] : visits) {
    const auto is_its = [&name = name](const lab::Range& range) {
      return range.name.substr(0, range.name.find('.')) == name;
    };
    if (name.find('.') != std::string::npos || std::ranges::any_of(lab.ranges, is_its)) continue;
    faults.push_back(fmt::format("The lab's ranges lack {}. Add what the contract allows.", name));
  }
  return faults;
}

}  // namespace clinic::audit
