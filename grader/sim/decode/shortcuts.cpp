// The loops of a debug build work out every address afresh, in three instructions for each index.
// These passes do the same sums in fewer. They touch only integer arithmetic, every row keeps its
// unwritten bits and their origins, and what is left counts for as many steps as before. So the
// accesses, their order and every finding stay the same.
#include <optional>
#include <utility>

#include "sim/decode/decode.hpp"
#include "sim/decode/moves.hpp"
#include "sim/decode/rows.hpp"

namespace clinic::sim::decode {
namespace {

// Each takes a row for the whole routine.
constexpr std::size_t kMostHoisted = 48;

std::vector<std::uint32_t> writers_of(Routine& routine) {
  std::vector<std::uint32_t> writers(routine.rows);
  for (Instruction& instruction : routine.code)
    for_outputs(routine, instruction, [&](std::uint32_t row) { ++writers[row]; });
  return writers;
}

// For each instruction, how many backward branches span it.
std::vector<int> loops_round(const Routine& routine) {
  std::vector<int> loops(routine.code.size());
  for (std::size_t pc = 0; pc < routine.code.size(); ++pc) {
    if (!is_branch(routine.code[pc]) || routine.code[pc].target > pc) continue;
    ++loops[routine.code[pc].target];
    --loops[pc];
  }
  for (std::size_t pc = 1; pc < loops.size(); ++pc) loops[pc] += loops[pc - 1];
  return loops;
}

bool is_same_every_time(const Instruction& instruction) {
  if (instruction.op == Op::special) return static_cast<Special>(instruction.mode) <= Special::lane;
  return instruction.op == Op::compute && !is_float(instruction.operation.output);
}

bool is_like(const Instruction& instruction, const alu::Operation& model) {
  const alu::Operation& operation = instruction.operation;
  return instruction.op == Op::compute && operation.run == model.run &&
         width(operation.output) == width(model.output);
}

}  // namespace

// What depends only on the thread and on the routine's opening, which has no branch, is worked out
// at the end of that opening. Its old place becomes a copy.
void hoist_from_loops(Routine& routine) {
  const std::vector<std::uint32_t> stretch = stretches_of(routine);
  const std::vector<std::uint32_t> writers = writers_of(routine);
  const std::vector<int> loops = loops_round(routine);
  struct Fixed {
    std::uint32_t row = 0;
    std::uint32_t stretch = 0;  // in which it holds, or 0 for all
  };
  std::vector<Fixed> fixed(routine.rows);
  for (std::uint32_t i = 0; i < routine.parameter_rows; ++i) {
    const std::uint32_t row = routine.first_parameter() + i;
    if (writers[row] == 0) fixed[row] = {row};
  }
  std::uint32_t opening = 0;
  for (; opening + 1 < routine.code.size() && stretch[opening] == 1 && loops[opening] == 0 &&
         !is_branch(routine.code[opening]) && routine.code[opening].op != Op::branch_indexed;
       ++opening) {
    for_outputs(routine, routine.code[opening], [&](std::uint32_t row) {
      if (writers[row] == 1) fixed[row] = {row};
    });
  }

  std::vector<Instruction> hoisted;
  for (std::size_t pc = opening; pc < routine.code.size() && opening != 0; ++pc) {
    Instruction& instruction = routine.code[pc];
    Instruction early = instruction;
    bool moves = loops[pc] != 0 && is_same_every_time(instruction) &&
                 !is_copy(instruction.operation) && hoisted.size() < kMostHoisted;
    for (Ref& ref : early.in) {
      const auto [row, within] = fixed[ref.row];
      moves &= ref.row == 0 || (row != 0 && (within == 0 || within == stretch[pc]));
      ref.row = row;
    }
    for_outputs(routine, instruction, [&](std::uint32_t row) { fixed[row] = {}; });
    if (!moves) continue;
    early.out = {routine.rows++};
    early.steps = 0;
    hoisted.push_back(early);
    fixed[instruction.out[0]] = {early.out[0], stretch[pc]};
    instruction.op = Op::compute;
    instruction.operation = copy();
    instruction.in = {Ref{early.out[0]}};
  }

  std::vector<std::uint32_t> places;
  for (std::uint32_t pc = 0; pc < routine.code.size(); ++pc)
    places.push_back(pc < opening ? pc : pc + hoisted.size());
  retarget(routine, places);
  routine.code.insert(routine.code.begin() + opening, hoisted.begin(), hoisted.end());
}

// base + (extended index << constant) becomes one instruction, also where the index is a sum.
void fuse_indexing(Routine& routine, const Linker& linker) {
  static const alu::Operation kExtend = alu::find_operation("cvt.s64.s32").value();
  static const alu::Operation kShift = alu::find_operation("shl.b64").value();
  static const alu::Operation kAdd = alu::find_operation("add.s64").value();
  static const alu::Operation kAddIndices = alu::find_operation("add.s32").value();
  const std::vector<std::uint32_t> stretch = stretches_of(routine);
  std::vector<std::size_t> written_at(routine.rows);  // one more than the place
  for (std::size_t pc = 0; pc < routine.code.size(); ++pc) {
    Instruction& sum = routine.code[pc];
    const auto maker_of = [&](Ref ref, const alu::Operation& model) -> const Instruction* {
      const std::size_t after = written_at[ref.row];
      if (after == 0 || stretch[after - 1] != stretch[pc]) return nullptr;
      const Instruction& maker = routine.code[after - 1];
      const bool input_stands =
          written_at[maker.in[0].row] < after && written_at[maker.in[1].row] < after;
      return input_stands && maker.line == sum.line && is_like(maker, model) ? &maker : nullptr;
    };
    const Instruction* shift = is_like(sum, kAdd) ? maker_of(sum.in[1], kShift) : nullptr;
    const Instruction* index = shift != nullptr ? maker_of(shift->in[0], kExtend) : nullptr;
    if (index != nullptr && width(index->operation.inputs[0]) == 32 && shift->in[1].row == 0 &&
        linker.value_of(shift->in[1])[0] < 32) {
      sum.operation = indexing(index->operation.inputs[0], linker.value_of(shift->in[1])[0]);
      const Instruction* terms = maker_of(index->in[0], kAddIndices);
      sum.in[1] = (terms != nullptr ? terms : index)->in[0];
      if (terms != nullptr) sum.in[2] = terms->in[1];
    }
    for_outputs(routine, sum, [&](std::uint32_t row) { written_at[row] = pc + 1; });
  }
}

// An integer result that is only copied, with nothing in the way, goes straight to the copy's
// place.
void fuse_copies(Routine& routine) {
  const std::vector<std::uint32_t> stretch = stretches_of(routine);
  std::vector<std::uint32_t> uses = writers_of(routine);
  for (Instruction& instruction : routine.code)
    for_inputs(routine, instruction, [&](Ref ref) { ++uses[ref.row]; });
  std::vector<std::size_t> used_at(routine.rows);  // these two are one more than the place
  std::size_t last_other = 0;
  const std::uint32_t unused = routine.rows++;
  for (std::size_t pc = 0; pc < routine.code.size(); ++pc) {
    Instruction& instruction = routine.code[pc];
    const std::uint32_t from = instruction.in[0].row;
    const std::uint32_t to = instruction.out[0];
    const std::size_t after = used_at[from];
    if (instruction.op != Op::compute) last_other = pc + 1;
    const bool fuses = is_copy(instruction.operation) && from > routine.result_rows &&
                       uses[from] == 2 && after > last_other && used_at[to] <= after &&
                       stretch[after - 1] == stretch[pc] &&
                       routine.code[after - 1].out[0] == from &&
                       !is_float(routine.code[after - 1].operation.output);
    for_inputs(routine, instruction, [&](Ref ref) { used_at[ref.row] = pc + 1; });
    for_outputs(routine, instruction, [&](std::uint32_t row) { used_at[row] = pc + 1; });
    if (!fuses) continue;
    routine.code[after - 1].out[0] = to;
    instruction.in = {};
    instruction.out[0] = unused;
  }
}

}  // namespace clinic::sim::decode
