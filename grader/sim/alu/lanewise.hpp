// Turns a function of one lane's operands into a `Run`.
#pragma once

#include <cstdint>

#include "sim/alu/operation.hpp"

namespace clinic::sim::alu {

using Word = std::uint64_t;

// One lane's inputs, with whatever the registers hold above their types.
struct Operands {
  Word a, b, c, d;
};

using LaneFunction = Word (*)(Modifiers, const Operands&);

// One lane at a time: small, for forms that kernels seldom use.
template <LaneFunction function>
void cold(const Operation& operation, Row& out, const Inputs& in, Mask mask) {
  const Modifiers modifiers = operation.modifiers;
  const auto [a, b, c, d] = in;
  for (const unsigned lane : Lanes(mask)) {
    out[lane] = function(modifiers, {(*a)[lane], (*b)[lane], (*c)[lane], (*d)[lane]});
  }
}

// Vectorised for a whole warp, if `function` has no branch or call.
template <LaneFunction function>
[[gnu::flatten]] void hot(const Operation& operation, Row& out, const Inputs& in, Mask mask) {
  if (mask != kAllLanes) {
    cold<function>(operation, out, in, mask);
    return;
  }
  const Modifiers modifiers = operation.modifiers;
  // With plain pointers, a build under the sanitizers runs this loop twice as fast.
  const Word *a = in[0]->data(), *b = in[1]->data(), *c = in[2]->data(), *d = in[3]->data();
  Word* const result = out.data();
  // Two rows are the same row or do not overlap, so no lane depends on another.
#ifndef __clang__
#pragma GCC ivdep
#endif
  for (unsigned lane = 0; lane < kWarpSize; ++lane) {
    result[lane] = function(modifiers, {a[lane], b[lane], c[lane], d[lane]});
  }
}

constexpr std::uint32_t low32(Word word) { return static_cast<std::uint32_t>(word); }
constexpr std::int64_t as_signed(Word word) { return static_cast<std::int64_t>(word); }

// A number that sorts as the register's value does in an integer type of any width and sign.
constexpr std::int64_t rank(Scalar type, Word word) {
  return as_signed((word << (64 - width(type))) ^ (Word{!is_signed(type)} << 63));
}

}  // namespace clinic::sim::alu
