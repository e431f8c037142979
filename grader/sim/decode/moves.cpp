#include "sim/decode/moves.hpp"

#include "sim/address.hpp"
#include "sim/alu/lanewise.hpp"
#include "sim/alu/opcode.hpp"

namespace clinic::sim::decode {
namespace {

using alu::hot;
using alu::Modifiers;
using alu::Operands;
using alu::Scalar;
using alu::Word;

Word same(Modifiers, const Operands& x) { return x.a; }
Word low_half(Modifiers, const Operands& x) { return alu::low32(x.a); }
Word opposite(Modifiers, const Operands& x) { return ~x.a; }

// A field is of `type`, and starts at the bit in `choice`.
Word extract(Modifiers m, const Operands& x) { return extend(m.type, x.a >> m.choice); }
Word insert(Modifiers m, const Operands& x) {
  const Word place = extend(m.type, ~Word{0}) << m.choice;
  return (x.a & ~place) | ((x.b << m.choice) & place);
}

// It has no arithmetic shift, which AVX2 lacks.
template <bool is_signed>
Word element_at(Modifiers m, const Operands& x) {
  constexpr Word kSign = is_signed ? Word{1} << 31 : 0;
  return x.a + (((((x.b + x.c) & 0xffffffff) ^ kSign) - kSign) << m.choice);
}

Word leave(Modifiers, const Operands& x) { return from_window(alu::low32(x.a + x.b)); }
Word enter(Modifiers, const Operands& x) { return to_window(x.a); }
Word in_space(Modifiers m, const Operands& x) {
  const AddressSpace found = is_shared(x.a)  ? AddressSpace::shared
                             : is_local(x.a) ? AddressSpace::local
                                             : AddressSpace::global;
  return static_cast<Word>(found == static_cast<AddressSpace>(m.choice));
}

alu::Operation of_field(alu::Operation operation, unsigned shift, unsigned bits, bool is_signed) {
  // The integer types of each sign are listed by width.
  const auto narrowest = static_cast<int>(is_signed ? Scalar::s8 : Scalar::u8);
  operation.modifiers.type = static_cast<Scalar>(narrowest + std::countr_zero(bits / 8));
  operation.modifiers.choice = shift;
  return operation;
}

}  // namespace

alu::Operation copy() { return make_moving(hot<same>, Scalar::b64, {Scalar::b64}, 1); }
bool is_copy(const alu::Operation& operation) { return operation.run == hot<same>; }

alu::Operation negation() { return make(hot<opposite>, Scalar::pred, {Scalar::pred}); }
bool is_negation(const alu::Operation& operation) { return operation.run == hot<opposite>; }

alu::Operation extraction(unsigned shift, unsigned bits, bool is_signed) {
  if (bits == 64) return copy();
  if (bits == 32 && shift == 0 && !is_signed)
    return make_moving(hot<low_half>, Scalar::b64, {Scalar::b64}, 1);
  return of_field(make_moving(hot<extract>, Scalar::b64, {Scalar::b64}, 1), shift, bits, is_signed);
}

alu::Operation insertion(unsigned shift, unsigned bits) {
  return of_field(make_moving(hot<insert>, Scalar::b64, {Scalar::b64, Scalar::b64}, 2), shift, bits,
                  false);
}

alu::Operation indexing(Scalar type, unsigned shift) {
  alu::Operation operation = make(is_signed(type) ? hot<element_at<true>> : hot<element_at<false>>,
                                  Scalar::b64, {Scalar::b64, type, type}, alu::Spread::indexed);
  operation.modifiers.choice = shift;
  return operation;
}

alu::Operation leaving_window() { return make(hot<leave>, Scalar::b64, {Scalar::b32}); }
alu::Operation entering_window() { return make(hot<enter>, Scalar::b64, {Scalar::b64}); }

alu::Operation space_test(AddressSpace space) {
  alu::Operation test = make(hot<in_space>, Scalar::pred, {Scalar::b64});
  test.modifiers.choice = static_cast<std::uint8_t>(space);
  return test;
}

}  // namespace clinic::sim::decode
