// D = A * B + C, bit for bit as an H100's tensor cores work it out.
#pragma once

#include <cstdint>
#include <span>

#include "sim/alu/modifiers.hpp"

namespace clinic::sim::alu {

struct Product {
  static constexpr unsigned kMostElements = 512;  // of any one matrix

  unsigned m = 0;
  unsigned n = 0;
  unsigned k = 0;
  unsigned terms = 0;  // of a sum, that are added in one step and rounded once
  Scalar a = Scalar::none;
  Scalar b = Scalar::none;
  Scalar c = Scalar::none;
  Scalar d = Scalar::none;
  Rounding rounding = Rounding::nearest;  // of doubles
  bool saturates = false;                 // of integers
};

// Each element is the bits of its type. A and C are stored by rows and B by columns, and D takes
// the place of C.
void multiply(const Product& product, std::span<const std::uint64_t> a,
              std::span<const std::uint64_t> b, std::span<std::uint64_t> sums);

}  // namespace clinic::sim::alu
