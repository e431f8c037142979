// What a lab's host code had the simulator do, in a form that a GPU can repeat.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <variant>
#include <vector>

#include "sim/shape.hpp"

namespace clinic::engine {

// An address, as an offset from one of `Launch::buffers` or from a variable of the module.
struct Location {
  std::size_t buffer = 0;
  std::string variable;  // as the PTX spells it; empty for a buffer
  std::int64_t offset = 0;
};

struct CopyStep {
  Location to;
  Location from;
  std::uint64_t size = 0;
};

struct FillStep {
  Location to;
  std::uint64_t size = 0;
  std::uint8_t value = 0;
};

// Stores an address, as in a table of pointers that the host uploaded.
struct PointerStep {
  Location to;
  Location target;
};

struct KernelStep {
  // Eight bytes of an argument that are to hold an address.
  struct Pointer {
    std::size_t argument = 0;
    std::size_t offset = 0;
    Location target;
  };
  std::string kernel;  // as the PTX spells it
  sim::Shape shape;
  std::uint32_t dynamic_shared = 0;
  std::vector<std::string> arguments;  // their bytes
  std::vector<Pointer> pointers;
};

// The host waits for the steps before it, which matters only to their time.
struct WaitStep {};

using Step = std::variant<CopyStep, FillStep, PointerStep, KernelStep, WaitStep>;

}  // namespace clinic::engine
