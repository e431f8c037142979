// Comparing, classifying and selecting.
#include "sim/alu/comparison.hpp"

#include "sim/alu/real.hpp"

namespace clinic::sim::alu {
namespace {

// The common cases of setp. The result is in bit 0.
Word compare_integers(Modifiers m, const Operands& x) {
  const std::int64_t a = rank(m.type, x.a);
  const std::int64_t b = rank(m.type, x.b);
  const Word holds = m.choice;
  const Word unless_less = a > b ? holds / kGreater : holds / kEqual;
  return (a < b ? holds : unless_less) & 1;
}

// That of every loop: one subtraction, whose sign says it.
template <bool is_less>
Word order_s32(Modifiers, const Operands& x) {
  const Word difference = low32(x.a ^ 0x80000000) - Word{low32(x.b ^ 0x80000000)};
  return (is_less ? difference : ~difference) >> 63;
}

Word compare_f32(Modifiers m, const Operands& x) {
  return (outcome(as_float(x.a), as_float(x.b)) & m.choice) != 0 ? 1 : 0;
}

Word compare_f64(Modifiers m, const Operands& x) {
  return (outcome(as_double(x.a), as_double(x.b)) & m.choice) != 0 ? 1 : 0;
}

bool holds(Modifiers m, Scalar type, Word a, Word b) {
  if (is_integer(type)) return (outcome(rank(type, a), rank(type, b)) & m.choice) != 0;
  const Format format = format_of(type);
  return (outcome(widen(format, a, m.ftz), widen(format, b, m.ftz)) & m.choice) != 0;
}

Word combined(Modifiers m, bool compared, Word predicate) {
  const Word bit = compared ? 1 : 0;
  switch (m.combine) {
    case Combine::both: return bit & predicate;
    case Combine::either: return (bit | predicate) & 1;
    case Combine::one: return (bit ^ predicate) & 1;
    default: return bit;
  }
}

Word first_predicate(Modifiers m, const Operands& x) {
  return combined(m, holds(m, m.type, x.a, x.b), x.c);
}

// For a pair it compares the upper halves; otherwise it is the opposite comparison.
Word second_predicate(Modifiers m, const Operands& x) {
  return combined(
      m, is_pair(m.type) ? holds(m, m.type, x.a >> 16, x.b >> 16) : !holds(m, m.type, x.a, x.b),
      x.c);
}

Word set_value(Modifiers m, const Operands& x) {
  const Word truth = is_float(m.type) ? format_of(m.type).one() : ~Word{0};
  const auto value = [&](unsigned shift) {
    return combined(m, holds(m, m.second, x.a >> shift, x.b >> shift), x.c) * truth;
  };
  return is_pair(m.second) ? (value(0) & 0xffff) | (value(16) << 16) : value(0);
}

Word select(Modifiers, const Operands& x) { return x.b ^ ((x.a ^ x.b) & -(x.c & 1)); }

Word select_by_sign(Modifiers m, const Operands& x) {
  return holds(m, m.second, x.c, 0) ? x.a : x.b;
}

enum class Class : std::uint8_t { finite, infinite, number, not_a_number, normal, subnormal };

Word classify(Modifiers m, const Operands& x) {
  const Format format = format_of(m.type);
  const Word magnitude = format.magnitude(x.a);
  const bool finite = magnitude < format.infinity();
  const bool subnormal = format.flushed(magnitude) != magnitude;
  switch (static_cast<Class>(m.choice)) {
    case Class::finite: return Word{finite};
    case Class::infinite: return Word{magnitude == format.infinity()};
    case Class::number: return Word{!format.is_nan(x.a)};
    case Class::not_a_number: return Word{format.is_nan(x.a)};
    case Class::normal: return Word{finite && !subnormal};  // PTX counts zero as normal
    default: return Word{subnormal};
  }
}

std::optional<Operation> find_set(Opcode& opcode) {
  Modifiers& m = opcode.modifiers();
  const auto comparison = take_comparison(opcode);
  if (!comparison) return std::nullopt;
  m.choice = *comparison;
  m.ftz = opcode.take("ftz");
  if (const auto combine = opcode.take_one({"and", "or", "xor"})) {
    m.combine = static_cast<Combine>(*combine + 1);
  }
  const Scalar other = m.combine == Combine::none ? Scalar::none : Scalar::pred;
  if (opcode.name() == "set") return make(cold<set_value>, m.type, {m.second, m.second, other});

  Run run = cold<first_predicate>;
  if (m.combine == Combine::none && is_integer(m.type)) run = hot<compare_integers>;
  if (run == hot<compare_integers> && m.type == Scalar::s32) {
    if (m.choice == kLess) run = hot<order_s32<true>>;
    if (m.choice == (kGreater | kEqual)) run = hot<order_s32<false>>;
  }
  if (m.combine == Combine::none && m.type == Scalar::f32 && !m.ftz) run = hot<compare_f32>;
  if (m.combine == Combine::none && m.type == Scalar::f64) run = hot<compare_f64>;
  Operation operation = make(run, Scalar::pred, {m.type, m.type, other});
  operation.run_second = cold<second_predicate>;
  return operation;
}

}  // namespace

std::optional<unsigned> take_comparison(Opcode& opcode) {
  // Each stands at the place that its set of outcomes spells, less one.
  if (const auto place = opcode.take_one({"lt", "eq", "le", "gt", "ne", "ge", "num", "nan", "ltu",
                                          "equ", "leu", "gtu", "neu", "geu"})) {
    return *place + 1;
  }
  constexpr std::array kUnsigned{kLess, kLess | kEqual, kGreater, kGreater | kEqual};
  if (const auto place = opcode.take_one({"lo", "ls", "hi", "hs"})) return kUnsigned[*place];
  return std::nullopt;
}

std::optional<Operation> find_comparison(Opcode& opcode) {
  const std::string_view name = opcode.name();
  Modifiers& m = opcode.modifiers();
  if (opcode.type_count() != (name == "set" || name == "slct" ? 2 : 1)) return std::nullopt;
  if (name == "set" || name == "setp") return find_set(opcode);
  if (name == "selp") return make_moving(hot<select>, m.type, {m.type, m.type, Scalar::pred}, 2);
  if (name == "slct") {
    m.choice = kGreater | kEqual;
    m.ftz = opcode.take("ftz");
    return make_moving(cold<select_by_sign>, m.type, {m.type, m.type, m.second}, 2);
  }
  if (name != "testp") return std::nullopt;
  const auto kind =
      opcode.take_one({"finite", "infinite", "number", "notanumber", "normal", "subnormal"});
  if (!kind) return std::nullopt;
  m.choice = *kind;
  return make(cold<classify>, Scalar::pred, {m.type});
}

}  // namespace clinic::sim::alu
