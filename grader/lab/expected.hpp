// What a launch must leave in one buffer, and how closely.
#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <vector>

#include "engine/launch.hpp"

namespace clinic::lab {

struct Expected {
  std::size_t buffer = 0;  // an index into Launch::buffers
  engine::Bytes bytes;
  std::vector<double> tolerances;  // none, or the greatest error allowed in each element
  std::size_t unordered = 0;       // this many elements at the start may be in any order
  std::size_t per_block = 0;       // elements that each block owns, in a row; 0 if not so
  std::size_t per_row = 0;         // of a matrix, with any padding; 0 if it is none
};

struct Mismatch {
  struct Element {
    std::size_t index = 0;
    std::size_t expected_index = 0;  // another only where order does not matter
  };
  const Expected* expected = nullptr;
  std::vector<Element> wrong;  // by index
};

// Of the first buffer that is wrong. Numbers are compared, not bits: -0 is 0, and NaN is never
// right.
std::optional<Mismatch> compare(const engine::Launch& launch, std::span<const Expected> expected,
                                std::span<const engine::Bytes> got);

}  // namespace clinic::lab
