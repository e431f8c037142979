// Gives each local variable bounds of its own. PTX has only one block of local memory a function,
// but a debug build takes a variable's address in one way, and DWARF says where each lies.
#pragma once

#include "sim/decode/builder.hpp"

namespace clinic::sim::decode {

class Locals {
 public:
  explicit Locals(Builder& builder) : builder_(builder) {}

  // Call it for each instruction in order. If this one takes a variable's address, the result takes
  // it in that variable's piece of the frame.
  std::optional<ptx::Instruction> with_bounds(const ptx::Instruction& from);

 private:
  std::uint64_t piece_at(std::uint64_t offset);

  Builder& builder_;
  const ptx::Variable* depot_ = nullptr;
  bool is_users_ = false;          // a library's variables are not worth reading the DWARF for
  std::set<std::uint32_t> bases_;  // the registers that hold its address
};

}  // namespace clinic::sim::decode
