// Literals and constant expressions, which PTX evaluates in 64 bits.
#pragma once

#include <cstdint>

#include "ptx/lexer.hpp"

namespace clinic::ptx {

struct Constant {
  enum class Type { s64, u64, f32, f64 };
  Type type = Type::s64;
  std::uint64_t bits = 0;

  [[nodiscard]] bool is_integer() const { return type == Type::s64 || type == Type::u64; }
  [[nodiscard]] double as_double() const;
  // Its bits as a float, or else as a double.
  [[nodiscard]] std::uint64_t real_bits(bool single) const;
};

Constant parse_constant(Lexer& lexer);

// An integer expression, in two's complement.
std::uint64_t parse_integer(Lexer& lexer);

// The `+4`, `+-4` or `-4` after a name, or 0 if there is none.
std::uint64_t parse_offset(Lexer& lexer);

// One integer literal, for where a `>` or another number may follow.
std::uint64_t parse_count(Lexer& lexer, std::uint64_t largest);
int parse_int(Lexer& lexer);

}  // namespace clinic::ptx
