// Asynchronous copies and mbarriers, as sm_80 has them.
#include <algorithm>

#include "sim/decode/families.hpp"
#include "sim/decode/moves.hpp"

namespace clinic::sim::decode {
namespace {

std::uint64_t literal_at(const ptx::Instruction& from, std::size_t index) {
  if (operand(from, index).kind != ptx::Operand::Kind::integer) throw Gap();
  return from.operands[index].bits;
}

// In its generic form.
Ref shared_address(Builder& builder, const ptx::Operand& address, Opcode& opcode) {
  const ptx::Operand& pointer = base_of(address);
  const bool in_window = !opcode.take_word({"shared", "shared::cta"}).empty() ||
                         builder.variable_of(pointer) != nullptr;
  return builder.computed(in_window ? leaving_window() : alu::find_operation("add.u64").value(),
                          {builder.source(pointer), builder.linker().constant(address.bits)});
}

// The module keeps no types of registers, so this asks what gives the register its value.
bool is_predicate(const Builder& builder, const ptx::Operand& named) {
  if (named.kind != ptx::Operand::Kind::reg) return false;
  return std::ranges::any_of(builder.function().instructions, [&](const ptx::Instruction& other) {
    return (other.opcode.starts_with("setp") || other.opcode.ends_with(".pred")) &&
           !other.operands.empty() && other.operands[0].kind == named.kind &&
           other.operands[0].index == named.index;
  });
}

// The fourth operand is how many bytes to read, or a predicate that says to read none.
void lower_copy(Builder& builder, const ptx::Instruction& from, Opcode& opcode) {
  const std::uint64_t size = literal_at(from, 2);
  const std::size_t hints = opcode.take("L2::cache_hint") ? 1 : 0;
  opcode.take_all_starting("L2::");
  if (opcode.take_word({"ca", "cg"}).empty() || !opcode.take("global") ||
      (size != 4 && size != 8 && size != 16)) {
    throw Gap();
  }
  Ref bytes = builder.linker().constant(size);
  if (from.operands.size() > 3 + hints) {
    const Ref given = builder.source(from.operands[3]);
    bytes = is_predicate(builder, from.operands[3])
                ? builder.computed(alu::find_operation("selp.u32").value(), {Ref{}, bytes, given})
                : given;
  }
  builder.emit({.op = Op::copy,
                .size = static_cast<std::uint8_t>(size),
                .in = {shared_address(builder, from.operands[0], opcode),
                       builder.source(base_of(from.operands[1])), bytes},
                .offset = static_cast<std::int64_t>(from.operands[1].bits)});
}

void emit_copy_mark(Builder& builder, CopyMark::Kind kind, std::uint32_t groups_left = 0) {
  builder.emit(
      {.op = Op::copy_mark, .mode = static_cast<std::uint8_t>(kind), .target = groups_left});
}

Instruction& emit_mbarrier(Builder& builder, MbarrierAct act, const ptx::Operand& address,
                           Opcode& opcode, Ref value = {}) {
  take_type(opcode);
  return builder.emit({.op = Op::mbarrier,
                       .mode = static_cast<std::uint8_t>(act),
                       .size = 8,
                       .in = {shared_address(builder, address, opcode), value}});
}

void lower_mbarrier(Builder& builder, const ptx::Instruction& from, Opcode& opcode) {
  using enum MbarrierAct;
  opcode.take_word({"release", "acquire"});  // which these are anyway
  opcode.take("cta");
  if (opcode.take("init")) {
    emit_mbarrier(builder, init, operand(from, 0), opcode, builder.source(operand(from, 1)));
  } else if (opcode.take("inval")) {
    emit_mbarrier(builder, invalidate, operand(from, 0), opcode);
  } else if (opcode.take("pending_count")) {
    take_type(opcode);
    builder.compute(extraction(0, 32, false), builder.destination(operand(from, 0)),
                    {builder.source(operand(from, 1))});
  } else if (opcode.take("test_wait")) {
    const Ref parity = builder.computed(extraction(opcode.take("parity") ? 0 : 32, 1, false),
                                        {builder.source(operand(from, 2))});
    const std::uint32_t out = builder.destination(from.operands[0]);
    emit_mbarrier(builder, test, from.operands[1], opcode, parity).out = {out};
  } else {
    const std::string_view form = opcode.take_word({"arrive", "arrive_drop"});
    if (form.empty()) throw Gap();
    const std::uint32_t out = builder.destination(operand(from, 0));
    const Ref count =
        from.operands.size() > 2 ? builder.source(from.operands[2]) : builder.linker().constant(1);
    Instruction& arrival =
        emit_mbarrier(builder, form == "arrive" ? arrive : drop, operand(from, 1), opcode, count);
    arrival.out = {out};
    arrival.never_completes = opcode.take("noComplete");
  }
}

}  // namespace

bool lower_asynchrony(Builder& builder, const ptx::Instruction& from, Opcode& opcode) {
  if (opcode.name() == "mbarrier") {
    lower_mbarrier(builder, from, opcode);
  } else if (opcode.name() != "cp" || !opcode.take("async")) {
    return false;
  } else if (opcode.take("commit_group")) {
    emit_copy_mark(builder, CopyMark::Kind::commit);
  } else if (opcode.take("wait_group")) {
    emit_copy_mark(builder, CopyMark::Kind::wait, literal_at(from, 0));
  } else if (opcode.take("wait_all")) {
    emit_copy_mark(builder, CopyMark::Kind::wait_for_all);
  } else if (opcode.take("mbarrier") && opcode.take("arrive")) {
    const auto act =
        opcode.take("noinc") ? MbarrierAct::arrive_by_copies : MbarrierAct::track_copies;
    emit_mbarrier(builder, act, operand(from, 0), opcode, builder.linker().constant(1));
  } else {
    lower_copy(builder, from, opcode);
  }
  finish(opcode);
  return true;
}

}  // namespace clinic::sim::decode
