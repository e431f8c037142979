// What the words of an opcode say, packed into four bytes.
#pragma once

#include <array>
#include <cstdint>
#include <string_view>

#include "sim/lanes.hpp"

namespace clinic::sim::alu {

// clang-format off
enum class Scalar : std::uint8_t {
  none, pred,
  b16, b32, b64,
  u8, u16, u32, u64,
  s8, s16, s32, s64,
  f16, bf16, f16x2, bf16x2, tf32, f32, f64,
};

struct ScalarFacts {
  std::string_view name;
  std::uint8_t bits;
};

inline constexpr std::array<ScalarFacts, 20> kScalars{{
  {"", 0}, {"pred", 1},
  {"b16", 16}, {"b32", 32}, {"b64", 64},
  {"u8", 8}, {"u16", 16}, {"u32", 32}, {"u64", 64},
  {"s8", 8}, {"s16", 16}, {"s32", 32}, {"s64", 64},
  {"f16", 16}, {"bf16", 16}, {"f16x2", 32}, {"bf16x2", 32}, {"tf32", 32}, {"f32", 32}, {"f64", 64},
}};
// clang-format on

constexpr unsigned width(Scalar type) { return kScalars[static_cast<unsigned>(type)].bits; }
constexpr std::string_view name_of(Scalar type) {
  return kScalars[static_cast<unsigned>(type)].name;
}
constexpr bool is_integer(Scalar type) { return type >= Scalar::b16 && type <= Scalar::s64; }
constexpr bool is_signed(Scalar type) { return type >= Scalar::s8 && type <= Scalar::s64; }
constexpr bool is_float(Scalar type) { return type >= Scalar::f16; }
constexpr bool is_pair(Scalar type) { return type == Scalar::f16x2 || type == Scalar::bf16x2; }

// The type of each half of a pair; any other type is its own element.
constexpr Scalar element(Scalar type) {
  if (type == Scalar::f16x2) return Scalar::f16;
  return type == Scalar::bf16x2 ? Scalar::bf16 : type;
}

// In the order of .rn, .rz, .rm and .rp.
enum class Rounding : std::uint8_t { nearest, zero, down, up };

enum class Combine : std::uint8_t { none, both, either, one };

// `type`, `second` and `third` are the opcode's types in the order written. The fields are ordered
// to fill four bytes exactly.
struct Modifiers {
  Scalar type : 5 = Scalar::none;
  Rounding rounding : 3 = Rounding::nearest;
  Scalar second : 5 = Scalar::none;
  Combine combine : 2 = Combine::none;
  bool ftz : 1 = false;
  Scalar third : 5 = Scalar::none;
  bool sat : 1 = false;
  bool relu : 1 = false;
  bool finite : 1 = false;  // .satfinite
  std::uint8_t choice = 0;  // each instruction's own: a comparison, a mode, a direction
};

// A register's value in 64 bits, by the width and sign of an integer type. It has no branch and no
// arithmetic shift, so that loops over it vectorise with AVX2.
constexpr std::uint64_t extend(Scalar type, std::uint64_t value) {
  const std::uint64_t mask = ~std::uint64_t{0} >> (64 - width(type));
  const std::uint64_t sign = std::uint64_t{is_signed(type)} << (width(type) - 1);
  return ((value & mask) ^ sign) - sign;
}

// Wide enough for any value of any integer type, and for the sum of two.
__extension__ using Exact = __int128;

constexpr Exact exact(Scalar type, std::uint64_t value) {
  const std::uint64_t wide = extend(type, value);
  return is_signed(type) ? Exact{static_cast<std::int64_t>(wide)} : Exact{wide};
}

// The nearest value in the range of an integer type, extended to 64 bits.
constexpr std::uint64_t saturate(Scalar type, Exact value) {
  const Exact high = low_bits(width(type) - (is_signed(type) ? 1 : 0));
  const Exact low = is_signed(type) ? -high - 1 : 0;
  if (value < low) return static_cast<std::uint64_t>(low);
  return static_cast<std::uint64_t>(value > high ? high : value);
}

}  // namespace clinic::sim::alu
