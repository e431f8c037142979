// A debug build calls two or three wrappers for each atomic, shuffle or `min`. Those that have no
// branch, no variable in memory and no line of the user's are put in place of their calls.
#include "sim/decode/decode.hpp"
#include "sim/decode/moves.hpp"
#include "sim/decode/rows.hpp"

namespace clinic::sim::decode {
namespace {

constexpr std::size_t kLongestInlined = 24;

// Real numbers are left out, since a NaN is traced to the function or the opcode that made it.
bool is_plain_wrapper(const Routine& callee, const Call& call) {
  if (callee.code.empty() || callee.code.size() > kLongestInlined || callee.local_size != 0 ||
      call.arguments.size() != callee.parameter_rows || call.results.size() > callee.result_rows) {
    return false;
  }
  std::vector<bool> is_set(callee.rows);
  is_set[0] = true;
  std::fill_n(is_set.begin() + callee.first_parameter(), callee.parameter_rows, true);
  bool may_make_real = callee.maths && callee.maths->result != alu::Scalar::none;
  for (const Instruction& instruction : callee.code) {
    const Op op = instruction.op;
    if (op == Op::leave) {
      const auto results = is_set.begin() + 1;
      return !may_make_real && std::find(results, results + call.results.size(), false) ==
                                   results + call.results.size();
    }
    const bool is_plain = op == Op::compute ? !is_float(instruction.operation.output)
                                            : op == Op::atomic || op == Op::collective ||
                                                  op == Op::fence || op == Op::special;
    if (!is_plain || instruction.line ||
        !std::ranges::all_of(instruction.in, [&](Ref ref) -> bool { return is_set[ref.row]; })) {
      return false;
    }
    may_make_real &= op != Op::atomic;
    for (const std::uint32_t row : instruction.out) is_set[row] = true;
  }
  return false;
}

// What is added counts for the steps of the call, the callee and its return.
void put_in_place(const Instruction& site, const Routine& callee, Routine& routine,
                  std::vector<Instruction>& code) {
  const Call& call = routine.calls[site.target];
  const std::uint32_t first_row = std::exchange(routine.rows, routine.rows + callee.rows);
  const auto add_copy = [&](std::uint32_t to, Ref from, std::uint32_t steps) {
    code.push_back({.op = Op::compute,
                    .steps = steps,
                    .line = site.line,
                    .in = {from},
                    .out = {to},
                    .origin = site.origin,
                    .operation = copy()});
  };
  add_copy(first_row, {}, site.steps);
  for (std::uint32_t i = 0; i < callee.parameter_rows; ++i)
    add_copy(first_row + callee.first_parameter() + i, call.arguments[i], 0);
  for (Instruction instruction : callee.code) {
    if (instruction.op == Op::leave) {
      add_copy(first_row, {}, instruction.steps);
      break;
    }
    for (Ref& ref : instruction.in) ref.row += ref.row == 0 ? 0 : first_row;
    for (std::uint32_t& row : instruction.out) row += row == 0 ? 0 : first_row;
    instruction.line = site.line;
    instruction.origin = site.origin;
    code.push_back(instruction);
  }
  for (std::uint32_t i = 0; i < call.results.size(); ++i)
    add_copy(call.results[i], Ref{first_row + 1 + i}, 0);
}

}  // namespace

void inline_wrappers(Routine& routine, Linker& linker) {
  std::vector<Instruction> code;
  std::vector<std::uint32_t> places;
  for (const Instruction& instruction : routine.code) {
    places.push_back(code.size());
    const Call* call = instruction.op == Op::call ? &routine.calls[instruction.target] : nullptr;
    const Routine* callee =
        call != nullptr && call->function ? linker.wrapper(*call->function) : nullptr;
    if (callee != nullptr && is_plain_wrapper(*callee, *call)) {
      put_in_place(instruction, *callee, routine, code);
    } else {
      code.push_back(instruction);
    }
  }
  routine.code = std::move(code);
  retarget(routine, places);
}

}  // namespace clinic::sim::decode
