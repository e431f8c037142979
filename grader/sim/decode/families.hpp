// The lowering of each family of PTX instructions. Each returns false for an opcode that is not its
// own, and throws `Gap` for a form of its own that the simulator lacks. A branch's target is left
// as an index into the PTX function.
#pragma once

#include "sim/alu/opcode.hpp"
#include "sim/decode/builder.hpp"

namespace clinic::sim::decode {

using alu::Opcode;

inline Scalar take_type(Opcode& opcode) {
  const Scalar type = opcode.take_type();
  // No load, store or move has the last two.
  if (type == Scalar::none || type == Scalar::bf16x2 || type == Scalar::tf32) throw Gap();
  return type;
}

// A word that nobody took could change the meaning.
inline void finish(const Opcode& opcode) {
  if (!opcode.all_taken() || opcode.type_count() != 0) throw Gap();
}

bool lower_control(Builder& builder, const ptx::Instruction& from, Opcode& opcode);
bool lower_access(Builder& builder, const ptx::Instruction& from, Opcode& opcode);
bool lower_asynchrony(Builder& builder, const ptx::Instruction& from, Opcode& opcode);
bool lower_synchronisation(Builder& builder, const ptx::Instruction& from, Opcode& opcode);
bool lower_arithmetic(Builder& builder, const ptx::Instruction& from, Opcode& opcode);
bool lower_matrix(Builder& builder, const ptx::Instruction& from, Opcode& opcode);

}  // namespace clinic::sim::decode
