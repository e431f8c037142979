// One launch, described without any device's API.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "engine/element.hpp"
#include "engine/steps.hpp"
#include "sim/shape.hpp"

namespace clinic::engine {

using Bytes = std::vector<std::byte>;

struct Buffer {
  enum class Role {
    input,   // read-only
    output,  // starts unwritten; `bytes` is the poison that stands for garbage
    inout,
  };
  std::string name;
  Element element;
  Role role = Role::input;
  Bytes bytes;

  // Each is empty, or has one flag an element.
  std::vector<bool> padding;  // holds garbage from the start, whatever the role
  std::vector<bool> scratch;  // may end up holding anything

  template <class T>
  static Buffer of(std::string name, Role role, const std::vector<T>& values) {
    const auto bytes = std::as_bytes(std::span(values));
    return {std::move(name), Element::of<T>(), role, {bytes.begin(), bytes.end()}};
  }

  [[nodiscard]] std::size_t count() const { return bytes.size() / element.size; }
  [[nodiscard]] bool is_scratch(std::size_t index) const {
    return !scratch.empty() && scratch[index];
  }
};

struct Argument {
  std::string name;
  std::optional<std::size_t> buffer;  // an index into Launch::buffers, or else a scalar:
  Element element;
  std::uint64_t bits = 0;
};

struct Launch {
  sim::Shape shape;
  std::uint32_t dynamic_shared = 0;  // bytes
  std::vector<Buffer> buffers;
  std::vector<Argument> arguments;  // in the kernel's order

  bool is_host_call = false;  // the arguments are a host function's, and `shape` is only a size

  // For host code, what a GPU does in turn in place of one launch of `shape`.
  std::optional<std::vector<Step>> steps;

  // Indices into `buffers`. Each is first copied to the module's variable that has its name.
  std::vector<std::size_t> constants;

  std::uint64_t block_work = 0;  // steps that a block may take, beside those that its size earns
};

}  // namespace clinic::engine
