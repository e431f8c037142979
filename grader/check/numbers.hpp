// Where a NaN or an infinity came from. A kernel may make one and come to no harm, so the checker's
// notes are shown only beside an output that has one.
#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "check/finding.hpp"

namespace clinic::check {

enum class Numbers { finite, infinite, nan };

// The worst of them. Their type is not known, so it goes by the bits that a GPU makes.
Numbers numbers_in(std::span<const std::byte> bytes, std::uint64_t element_size);

constexpr bool is_about_numbers(Fault fault) {
  return fault >= Fault::made_nan && fault <= Fault::half_overflow;
}

// Of the notes, those that explain such an output. A half's overflow can spoil a finite one too.
std::vector<Finding> origins_of(Numbers output, std::span<const Finding> notes);

}  // namespace clinic::check
