#include "lab/setup.hpp"

#include <algorithm>
#include <stdexcept>

#include "sim/memory.hpp"

namespace clinic::lab {
namespace {

// Where garbage happens to be the right answer, other garbage takes its place.
engine::Bytes poison_for(const engine::Bytes& right, std::size_t element_size) {
  engine::Bytes poison(right.size(), sim::kGarbage);
  for (std::size_t at = 0; at < right.size(); at += element_size) {
    if (right[at] == sim::kGarbage && std::memcmp(&right[at], &poison[at], element_size) == 0) {
      poison[at] = ~sim::kGarbage;
    }
  }
  return poison;
}

}  // namespace

Expected& Details::expected() {
  if (expected_ == nullptr) {
    throw std::logic_error(buffer_.name + " is an input, so nothing is expected of it");
  }
  return *expected_;
}

std::vector<bool> Details::flags(const Test& test) const {
  std::vector<bool> flags(buffer_.count());
  for (std::size_t i = 0; i < flags.size(); ++i) flags[i] = test(static_cast<int>(i));
  return flags;
}

Details& Details::padding(const Test& is_padding) {
  buffer_.padding = flags(is_padding);
  return *this;
}

Details& Details::ignore(const Test& may_hold_anything) {
  expected();
  buffer_.scratch = flags(may_hold_anything);
  return *this;
}

Details& Details::tolerance(std::vector<double> for_each_element) {
  if (for_each_element.size() != buffer_.count()) {
    throw std::logic_error(buffer_.name + " needs one tolerance for each element");
  }
  expected().tolerances = std::move(for_each_element);
  return *this;
}

Details& Details::in_any_order(int first_elements) {
  expected().unordered = std::min<std::size_t>(first_elements, buffer_.count());
  return *this;
}

Details& Details::per_block(int elements) {
  expected().per_block = elements;
  return *this;
}

Details& Details::per_row(int elements) {
  expected().per_row = elements;
  return *this;
}

// No term is rounded more than `terms` times, and the oracle's own answer is rounded once.
double rounding_bound(int terms, double magnitude) {
  const double relative = (terms + 1) * 0x1p-24;
  return relative / (1 - relative) * magnitude;
}

Details Setup::add(engine::Buffer buffer, engine::Bytes right) {
  engine::Launch& launch = data_.launch;
  const std::size_t index = launch.buffers.size();
  Expected* expected = nullptr;
  if (buffer.role == Role::output) buffer.bytes = poison_for(right, buffer.element.size);
  if (buffer.role != Role::input) {
    if (right.size() != buffer.bytes.size()) {
      throw std::logic_error(buffer.name + " must be as long after the launch as before it");
    }
    expected = &data_.expected.emplace_back(Expected{index, std::move(right)});
  }
  launch.arguments.push_back({.name = buffer.name, .buffer = index});
  return {launch.buffers.emplace_back(std::move(buffer)), expected};
}

}  // namespace clinic::lab
