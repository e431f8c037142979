// What atom and red store. The bits above the type are free, as in a register.
#include <cmath>

#include "sim/alu/real.hpp"

namespace clinic::sim::alu {
namespace {

template <Scalar type, bool ftz>
Word add_narrow(Word old, Word b, Word) {
  constexpr Format kFormat = format_of(type);
  // A double is more than twice as wide, so rounding the sum twice does no harm.
  const double sum = widen(kFormat, old, ftz) + widen(kFormat, b, ftz);
  const Word bits = narrow(kFormat, Rounding::nearest, sum);
  return ftz ? kFormat.flushed(bits) : bits;
}

template <Scalar type>
Word add_pair(Word old, Word b, Word) {
  return add_narrow<type, false>(old, b, 0) |
         (add_narrow<type, false>(old >> 16, b >> 16, 0) << 16);
}

Word add_f64(Word old, Word b, Word) {
  constexpr Format kFormat = format_of(Scalar::f64);
  if (kFormat.is_nan(b)) return b | kFormat.quiet_bit();
  if (kFormat.is_nan(old)) return old | kFormat.quiet_bit();
  return narrow(kFormat, Rounding::nearest, as_double(old) + as_double(b));
}

Update float_addition(Scalar type, bool in_shared) {
  switch (type) {
    case Scalar::f16: return add_narrow<Scalar::f16, false>;
    case Scalar::bf16: return add_narrow<Scalar::bf16, false>;
    case Scalar::f16x2: return add_pair<Scalar::f16>;
    case Scalar::bf16x2: return add_pair<Scalar::bf16>;
    case Scalar::f32:
      return in_shared ? add_narrow<Scalar::f32, false> : add_narrow<Scalar::f32, true>;
    case Scalar::f64: return add_f64;
    default: return nullptr;
  }
}

// The updates that compare, and so depend on the type.
template <Scalar type>
Update comparing(std::string_view operation) {
  if (operation == "min") {
    return [](Word old, Word b, Word) { return rank(type, b) < rank(type, old) ? b : old; };
  }
  if (operation == "max") {
    return [](Word old, Word b, Word) { return rank(type, b) > rank(type, old) ? b : old; };
  }
  if (operation == "cas") {
    return [](Word old, Word b, Word c) { return rank(type, old) == rank(type, b) ? c : old; };
  }
  if (operation == "inc") {
    return [](Word old, Word b, Word) { return rank(type, old) >= rank(type, b) ? 0 : old + 1; };
  }
  if (operation != "dec") return nullptr;
  return [](Word old, Word b, Word) {
    return extend(type, old) == 0 || rank(type, old) > rank(type, b) ? b : old - 1;
  };
}

Update integer_update(std::string_view operation, Scalar type) {
  if (operation == "add") return [](Word old, Word b, Word) { return old + b; };
  if (operation == "and") return [](Word old, Word b, Word) { return old & b; };
  if (operation == "or") return [](Word old, Word b, Word) { return old | b; };
  if (operation == "xor") return [](Word old, Word b, Word) { return old ^ b; };
  if (operation == "exch") return [](Word, Word b, Word) { return b; };
  switch (type) {
    case Scalar::b16: return comparing<Scalar::u16>(operation);
    case Scalar::b32:
    case Scalar::u32: return comparing<Scalar::u32>(operation);
    case Scalar::s32: return comparing<Scalar::s32>(operation);
    case Scalar::b64:
    case Scalar::u64: return comparing<Scalar::u64>(operation);
    case Scalar::s64: return comparing<Scalar::s64>(operation);
    default: return nullptr;
  }
}

}  // namespace

Update find_atomic(std::string_view operation, Scalar type, bool in_shared) {
  if (is_integer(type)) return integer_update(operation, type);
  return operation == "add" ? float_addition(type, in_shared) : nullptr;
}

}  // namespace clinic::sim::alu
