// -G code is mostly copies between registers that are used once. Removing those, and using their
// rows again, halves the instructions and keeps a frame in the cache. No access, branch or barrier
// moves, and nothing is carried from one basic block to another, so no fault can be hidden.
#include <algorithm>
#include <utility>

#include "sim/decode/decode.hpp"
#include "sim/decode/moves.hpp"
#include "sim/decode/rows.hpp"

namespace clinic::sim::decode {
namespace {

void remove(Routine& routine, const std::vector<bool>& unwanted) {
  std::vector<std::uint32_t> places;
  std::uint32_t kept = 0;
  for (std::size_t pc = 0; pc < routine.code.size(); ++pc) {
    places.push_back(kept);
    if (!unwanted[pc]) routine.code[kept++] = routine.code[pc];
  }
  routine.code.resize(kept);
  retarget(routine, places);
}

void remove_branches_to_next(Routine& routine) {
  std::vector<bool> unwanted;
  for (const Instruction& instruction : routine.code) {
    unwanted.push_back(instruction.op == Op::branch && instruction.target == unwanted.size() + 1);
  }
  remove(routine, unwanted);
}

void fold_constants(Instruction& instruction, Linker& linker) {
  if (std::ranges::any_of(instruction.in, &Ref::row)) return;
  alu::Inputs inputs{};
  std::ranges::transform(instruction.in, inputs.begin(),
                         [&](Ref ref) { return &linker.value_of(ref); });
  Row result{};
  instruction.operation.run(instruction.operation, result, inputs, lane_bit(0));
  instruction.operation = copy();
  instruction.in = {linker.constant(result[0])};
}

void propagate_copies(Routine& routine, Linker& linker) {
  struct Alias {
    std::uint32_t stretch = 0;
    Ref source;
    std::uint32_t source_version = 0;
    bool negated = false;
  };
  std::vector<Alias> aliases(routine.rows);
  std::vector<std::uint32_t> versions(routine.rows);
  const std::vector<std::uint32_t> stretch = stretches_of(routine);
  for (std::size_t pc = 0; pc < routine.code.size(); ++pc) {
    Instruction& instruction = routine.code[pc];
    for_inputs(routine, instruction, [&](Ref& ref) {
      const Alias& alias = aliases[ref.row];
      if (alias.stretch != stretch[pc] || alias.source_version != versions[alias.source.row])
        return;
      if (alias.negated && instruction.op != Op::branch_if) return;
      instruction.negated ^= alias.negated;
      ref = alias.source;
    });
    Alias alias;
    if (instruction.op == Op::compute) {
      fold_constants(instruction, linker);
      const bool negated = is_negation(instruction.operation);
      if (negated || is_copy(instruction.operation)) {
        alias = {stretch[pc], instruction.in[0], versions[instruction.in[0].row], negated};
      }
    }
    for_outputs(routine, instruction, [&](std::uint32_t row) {
      ++versions[row];
      aliases[row] = alias;
    });
  }
}

// With `keeps_steps`, the next instruction counts for one that is removed.
void remove_unused_results(Routine& routine, bool keeps_steps) {
  const std::vector<std::uint32_t> stretch = stretches_of(routine);
  std::vector<std::uint32_t> uses(routine.rows);
  std::fill_n(uses.begin() + 1, routine.result_rows, 1);
  for (Instruction& instruction : routine.code) {
    for_inputs(routine, instruction, [&](Ref ref) { ++uses[ref.row]; });
  }
  std::vector<bool> unwanted(routine.code.size());
  for (std::size_t pc = routine.code.size(); pc-- > 0;) {
    Instruction& instruction = routine.code[pc];
    const bool pure = instruction.op == Op::compute || instruction.op == Op::special ||
                      instruction.op == Op::local_address;
    if (!pure || uses[instruction.out[0]] != 0) continue;
    if (keeps_steps && stretch[pc] != stretch[pc + 1]) continue;
    unwanted[pc] = true;
    for_inputs(routine, instruction, [&](Ref ref) { --uses[ref.row]; });
  }
  for (std::size_t pc = 0; keeps_steps && pc < routine.code.size(); ++pc) {
    if (unwanted[pc]) routine.code[pc + 1].steps += routine.code[pc].steps;
  }
  remove(routine, unwanted);
}

// A row that is written before it is read, all within one stretch, is free again after its last
// use.
void reuse_rows(Routine& routine) {
  struct Life {
    std::uint32_t stretch = 0;
    std::size_t last = 0;
    bool brief = false;
    std::uint32_t renamed = 0;
  };
  std::vector<Life> lives(routine.rows);
  const std::vector<std::uint32_t> stretch = stretches_of(routine);
  for (std::size_t pc = 0; pc < routine.code.size(); ++pc) {
    const auto touch = [&](std::uint32_t row, bool writes) {
      Life& life = lives[row];
      life.brief = life.stretch == 0 ? writes : life.brief && life.stretch == stretch[pc];
      life.stretch = stretch[pc];
      life.last = pc;
    };
    for_inputs(routine, routine.code[pc], [&](Ref ref) { touch(ref.row, false); });
    for_outputs(routine, routine.code[pc], [&](std::uint32_t row) { touch(row, true); });
  }

  const std::uint32_t fixed = routine.first_parameter() + routine.parameter_rows;
  routine.rows = fixed;
  std::vector<std::uint32_t> spare;
  std::vector<std::uint32_t> ending;
  for (std::size_t pc = 0; pc < routine.code.size(); ++pc) {
    const auto rename = [&](std::uint32_t& row) {
      if (row < fixed) return;
      Life& life = lives[row];
      if (life.renamed == 0 && life.brief && !spare.empty()) {
        life.renamed = spare.back();
        spare.pop_back();
      }
      if (life.renamed == 0) life.renamed = routine.rows++;
      row = life.renamed;
      if (life.last == pc && std::exchange(life.brief, false)) ending.push_back(row);
    };
    for_inputs(routine, routine.code[pc], [&](Ref& ref) { rename(ref.row); });
    for_outputs(routine, routine.code[pc], rename);
    spare.insert(spare.end(), ending.begin(), ending.end());
    ending.clear();
  }
}

}  // namespace

void simplify(Routine& routine, Linker& linker) {
  remove_branches_to_next(routine);
  propagate_copies(routine, linker);
  remove_unused_results(routine, false);
  if (linker.program().is_debug_build()) {
    inline_wrappers(routine, linker);
    propagate_copies(routine, linker);
    hoist_from_loops(routine);
    propagate_copies(routine, linker);
    fuse_indexing(routine, linker);
    remove_unused_results(routine, true);
    fuse_copies(routine);
    remove_unused_results(routine, true);
  }
  reuse_rows(routine);
}

void retarget(Routine& routine, std::span<const std::uint32_t> places) {
  for (Instruction& instruction : routine.code) {
    if (is_branch(instruction)) instruction.target = places[instruction.target];
  }
  for (auto& table : routine.tables) {
    for (std::uint32_t& target : table) target = places[target];
  }
}

}  // namespace clinic::sim::decode
