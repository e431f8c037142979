// What the passes over a decoded routine share: who reads and writes each row, and where branches
// land.
#pragma once

#include <algorithm>
#include <vector>

#include "sim/routine.hpp"

namespace clinic::sim::decode {

inline bool is_branch(const Instruction& instruction) {
  return instruction.op == Op::branch || instruction.op == Op::branch_if;
}

template <class Visit>
void for_inputs(Routine& routine, Instruction& instruction, Visit visit) {
  std::ranges::for_each(instruction.in, visit);
  if (instruction.op == Op::matrix) {
    std::ranges::for_each(routine.matrices[instruction.target].arguments, visit);
  }
  if (instruction.op != Op::call) return;
  std::ranges::for_each(routine.calls[instruction.target].arguments, visit);
}

template <class Visit>
void for_outputs(Routine& routine, Instruction& instruction, Visit visit) {
  for (std::uint32_t& row : instruction.out) {
    if (row != 0) visit(row);
  }
  if (instruction.op == Op::matrix) {
    std::ranges::for_each(routine.matrices[instruction.target].results, visit);
  }
  if (instruction.op != Op::call) return;
  std::ranges::for_each(routine.calls[instruction.target].results, visit);
}

// A number for each instruction, which changes wherever a branch can land.
inline std::vector<std::uint32_t> stretches_of(const Routine& routine) {
  std::vector<std::uint32_t> stretch(routine.code.size());
  stretch[0] = 1;
  for (const Instruction& instruction : routine.code) {
    if (is_branch(instruction)) stretch[instruction.target] = 1;
  }
  for (const auto& table : routine.tables) {
    for (const std::uint32_t target : table) stretch[target] = 1;
  }
  for (std::size_t pc = 1; pc < stretch.size(); ++pc) stretch[pc] += stretch[pc - 1];
  return stretch;
}

}  // namespace clinic::sim::decode
