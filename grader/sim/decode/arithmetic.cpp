// Instructions from registers to registers.
#include "sim/decode/families.hpp"
#include "sim/decode/moves.hpp"

namespace clinic::sim::decode {
namespace {

using Kind = ptx::Operand::Kind;

unsigned bits_each(const ptx::Operand& vector, Scalar whole) {
  const std::size_t count = vector.items.size();
  if ((count != 2 && count != 4) || width(whole) < 8 * count) throw Gap();
  return width(whole) / count;
}

void lower_move(Builder& builder, const ptx::Instruction& from, Opcode& opcode) {
  const Scalar type = take_type(opcode);
  finish(opcode);
  const ptx::Operand& to = operand(from, 0);
  const ptx::Operand& value = operand(from, 1);
  if (to.kind == Kind::vector) {
    const unsigned bits = bits_each(to, type);
    const Ref whole = builder.computed(copy(), {builder.source(value)});
    for (unsigned i = 0; i < to.items.size(); ++i) {
      builder.compute(extraction(i * bits, bits, false), builder.destination(to.items[i]), {whole});
    }
    return;
  }
  Ref whole;
  if (value.kind == Kind::vector) {
    const unsigned bits = bits_each(value, type);
    for (unsigned i = 0; i < value.items.size(); ++i) {
      whole = builder.computed(insertion(i * bits, bits), {whole, builder.source(value.items[i])});
    }
  } else {
    whole = builder.source(value, type);
  }
  builder.compute(copy(), builder.destination(to), {whole});
}

// Only shared addresses differ from generic ones.
void lower_conversion(Builder& builder, const ptx::Instruction& from, Opcode& opcode) {
  const bool from_generic = opcode.take("to");
  const bool shared = !opcode.take_word({"shared", "shared::cta"}).empty();
  opcode.take_word({"global", "local", "const", "param"});
  if (width(take_type(opcode)) != 64) throw Gap();
  finish(opcode);
  const alu::Operation through_window = from_generic ? entering_window() : leaving_window();
  builder.compute(shared ? through_window : copy(), builder.destination(operand(from, 0)),
                  {builder.source(operand(from, 1))});
}

void lower_space_test(Builder& builder, const ptx::Instruction& from, Opcode& opcode) {
  AddressSpace space = AddressSpace::shared;
  if (opcode.take("global")) space = AddressSpace::global;
  if (opcode.take("local")) space = AddressSpace::local;
  opcode.take_word({"shared", "shared::cta"});
  finish(opcode);
  builder.compute(space_test(space), builder.destination(operand(from, 0)),
                  {builder.source(operand(from, 1))});
}

void lower_operation(Builder& builder, const ptx::Instruction& from,
                     const alu::Operation& operation) {
  const unsigned named = operation.input_count - (operation.reads_carry ? 1 : 0);
  if (from.operands.size() != named + 1) throw Gap();
  std::array<Ref, 4> in{};
  for (unsigned i = 0; i < named; ++i) {
    in.at(i) = builder.source(from.operands[i + 1], operation.inputs.at(i));
  }
  if (operation.reads_carry) in.at(named) = {builder.carry()};

  auto [first, second] = builder.destinations(from.operands[0]);
  if (operation.writes_carry) second = builder.carry();
  if (second == 0) {
    builder.compute(operation, first, in);
    return;
  }
  if (operation.run_second == nullptr) throw Gap();
  alu::Operation other = operation;
  other.run = operation.run_second;
  other.output = Scalar::pred;
  other.spread = alu::Spread::everywhere;
  // Either result may overwrite an input of the other.
  const Ref kept = builder.computed(other, in);
  builder.compute(operation, first, in);
  builder.compute(copy(), second, {kept});
}

}  // namespace

bool lower_arithmetic(Builder& builder, const ptx::Instruction& from, Opcode& opcode) {
  if (opcode.name() == "mov") {
    lower_move(builder, from, opcode);
  } else if (opcode.name() == "cvta") {
    lower_conversion(builder, from, opcode);
  } else if (opcode.name() == "isspacep") {
    lower_space_test(builder, from, opcode);
  } else if (from.opcode == "not.pred") {
    lower_operation(builder, from, negation());
  } else if (const auto operation = alu::find_operation(opcode)) {
    lower_operation(builder, from, *operation);
  } else {
    return false;
  }
  return true;
}

}  // namespace clinic::sim::decode
