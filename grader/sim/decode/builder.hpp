// A routine under construction: its frame's layout, and PTX operands as rows.
#pragma once

#include <cstdint>
#include <optional>
#include <set>
#include <vector>

#include "sim/decode/linker.hpp"

namespace clinic::sim::decode {

using alu::Scalar;

class Builder {
 public:
  // Where a function's variable lives. A parameter is rows, and also local memory if its address is
  // taken.
  struct Home {
    std::uint32_t first_row = 0;
    std::uint32_t rows = 0;
    std::optional<std::uint64_t> local_offset;
  };

  // Throws `Gap` for a frame that is too large.
  Builder(Linker& linker, const ptx::Function& function, Routine& routine);

  Linker& linker() { return linker_; }
  Routine& routine() { return routine_; }
  [[nodiscard]] const ptx::Function& function() const { return function_; }
  [[nodiscard]] const Home& home_of(const ptx::Operand& variable) const {
    return homes_[variable.index];
  }
  [[nodiscard]] const ptx::Variable* variable_of(const ptx::Operand& operand) const;

  // Code from a header that was inlined keeps the user's line before it.
  void move_to(ptx::Location location);

  // Adds it at the current line.
  Instruction& emit(const Instruction& instruction);
  void compute(const alu::Operation& operation, std::uint32_t out, std::array<Ref, 4> in);
  Ref computed(const alu::Operation& operation, std::array<Ref, 4> in);

  std::uint32_t temporary() { return routine_.rows++; }
  std::uint32_t carry();

  // `type` decides only how a literal is read.
  Ref source(const ptx::Operand& operand, Scalar type = Scalar::b64);
  std::uint32_t destination(const ptx::Operand& operand);

  // Of `d` or `d|p`; the second is 0 where there is none.
  std::array<std::uint32_t, 2> destinations(const ptx::Operand& operand);

  // The parameter rows that have been stored to since the last branch or call.
  std::set<std::uint32_t> begun_rows;

 private:
  void lay_out_frame();
  void copy_to_local(const Home& home);
  Ref local_address(std::uint64_t offset);
  Ref special(const std::string& name);

  Linker& linker_;
  const ptx::Function& function_;
  Routine& routine_;
  std::vector<Home> homes_;
  std::uint32_t first_register_ = 0;
  std::uint32_t carry_ = 0;
  Line line_;
};

// The operand at `index`, which malformed PTX may lack.
inline const ptx::Operand& operand(const ptx::Instruction& instruction, std::size_t index) {
  if (index >= instruction.operands.size()) throw Gap();
  return instruction.operands[index];
}

// What an address's offset is added to.
inline const ptx::Operand& base_of(const ptx::Operand& address) {
  if (address.kind != ptx::Operand::Kind::address || address.items.empty()) throw Gap();
  return address.items[0];
}

}  // namespace clinic::sim::decode
