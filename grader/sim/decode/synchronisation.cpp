// Barriers, fences, and the instructions that a warp's lanes carry out together.
#include <string>

#include "sim/decode/families.hpp"

namespace clinic::sim::decode {
namespace {

// The mask is the last operand, and those between it and the result are inputs.
Instruction& emit_collective(Builder& builder, const ptx::Instruction& from, Collective mode,
                             std::size_t inputs, Scalar type) {
  const bool has_result = mode != Collective::sync;
  if (from.operands.size() != inputs + (has_result ? 2 : 1)) throw Gap();
  std::array<Ref, 4> in{builder.source(from.operands.back())};
  for (std::size_t i = 1; i <= inputs; ++i) {
    in.at(i) = builder.source(from.operands[i], type);
  }
  std::array<std::uint32_t, 2> out{};
  if (has_result) out = builder.destinations(from.operands[0]);
  return builder.emit({.op = Op::collective,
                       .mode = static_cast<std::uint8_t>(mode),
                       .size = static_cast<std::uint8_t>((width(type) + 7) / 8),
                       .in = in,
                       .out = out});
}

Collective take_mode(Opcode& opcode,
                     std::initializer_list<std::pair<std::string_view, Collective>> modes) {
  for (const auto& [word, mode] : modes) {
    if (opcode.take(word)) return mode;
  }
  throw Gap();
}

void lower_collective(Builder& builder, const ptx::Instruction& from, Opcode& opcode) {
  using enum Collective;
  if (!opcode.take("sync")) throw Gap();
  const Scalar type = take_type(opcode);
  if (opcode.name() == "shfl") {
    const Collective mode = take_mode(opcode, {{"up", shuffle_up},
                                               {"down", shuffle_down},
                                               {"bfly", shuffle_xor},
                                               {"idx", shuffle_index}});
    emit_collective(builder, from, mode, 3, type);
  } else if (opcode.name() == "vote") {
    const Collective mode = take_mode(
        opcode, {{"all", vote_all}, {"any", vote_any}, {"uni", vote_same}, {"ballot", ballot}});
    emit_collective(builder, from, mode, 1, Scalar::pred);
  } else if (opcode.name() == "match") {
    emit_collective(builder, from, take_mode(opcode, {{"any", match_any}, {"all", match_all}}), 1,
                    type);
  } else {
    const std::string name(opcode.take_word({"add", "min", "max", "and", "or", "xor"}));
    const auto operation = alu::find_operation(name + '.' + std::string(name_of(type)));
    if (!operation) throw Gap();
    emit_collective(builder, from, reduce, 1, type).operation = *operation;
  }
}

// The operands are a reduction's result, the number, maybe a count, and a reduction's predicate.
void lower_barrier(Builder& builder, const ptx::Instruction& from, Opcode& opcode) {
  opcode.take("cta");
  Instruction barrier{.op = Op::barrier,
                      .is_aligned = opcode.take("aligned") || opcode.name() == "bar"};
  const std::string_view form = opcode.take_word({"sync", "arrive", "red"});
  if (form.empty()) throw Gap();
  if (form == "sync" && opcode.take("warp")) {
    emit_collective(builder, from, Collective::sync, 0, Scalar::b32);
    return;
  }
  const std::size_t first = form == "red" ? 1 : 0;
  barrier.only_arrives = form == "arrive";
  barrier.in[1] = builder.source(operand(from, first));
  if (barrier.only_arrives || from.operands.size() > 2 * first + 1) {
    barrier.in[2] = builder.source(operand(from, first + 1));
  }
  if (form == "red") {
    const std::string_view name = opcode.take_word({"popc", "and", "or"});
    take_type(opcode);
    const Tally tally = name == "popc" ? Tally::count : name == "and" ? Tally::all : Tally::any;
    barrier.mode = static_cast<std::uint8_t>(tally);
    barrier.in[0] = builder.source(from.operands.back(), Scalar::pred);
    barrier.out[0] = builder.destination(from.operands[0]);
  }
  builder.emit(barrier);
}

}  // namespace

bool lower_synchronisation(Builder& builder, const ptx::Instruction& from, Opcode& opcode) {
  const std::string_view name = opcode.name();
  if (name == "bar" || name == "barrier") {
    lower_barrier(builder, from, opcode);
  } else if (name == "shfl" || name == "vote" || name == "match" || name == "redux") {
    lower_collective(builder, from, opcode);
  } else if (name == "membar" || name == "fence") {
    opcode.take_word({"sc", "acq_rel"});
    const bool of_block = opcode.take_word({"cta", "gl", "gpu", "sys"}) == "cta";
    builder.emit({.op = Op::fence, .scope = of_block ? Scope::block : Scope::device});
  } else if (name == "activemask") {
    take_type(opcode);
    builder.emit({.op = Op::special,
                  .mode = static_cast<std::uint8_t>(Special::active_mask),
                  .out = {builder.destination(operand(from, 0))}});
  } else {
    return false;
  }
  finish(opcode);
  return true;
}

}  // namespace clinic::sim::decode
