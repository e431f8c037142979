// Tells of the instruction or function that makes a NaN or an infinity from operands that had none.
#include <cmath>

#include "sim/alu/real.hpp"
#include "sim/machine/step.hpp"

namespace clinic::sim::machine {
namespace {

using alu::Scalar;

struct TypedRow {
  Scalar type = Scalar::none;
  const Row* row = nullptr;
};

bool has_non_finite(const TypedRow& result) {
  const std::uint64_t low = alu::format_of(result.type).infinity();
  const std::uint64_t high = alu::is_pair(result.type) ? low << 16 : low;
  std::uint64_t any = 0;
  for (const std::uint64_t bits : *result.row)
    any |= static_cast<std::uint64_t>((bits & low) == low) | ((bits & high) == high ? 1 : 0);
  return any != 0;
}

// `part` chooses within a pair. An integer operand is taken to be signed.
double number_in(const TypedRow& value, unsigned lane, unsigned part) {
  const std::uint64_t bits = (*value.row)[lane] >> (alu::is_pair(value.type) ? 16 * part : 0);
  const unsigned unused = 64 - width(element(value.type));
  if (unused == 64) return 0;
  if (!is_float(value.type))
    return static_cast<double>(static_cast<std::int64_t>(bits << unused) >> unused);
  return alu::widen(alu::format_of(value.type), bits << unused >> unused);
}

// A maths function counts as one operation, and makes such values for its own ends on the way.
bool is_within_maths(const Contexts& contexts, std::uint32_t context) {
  for (; context != 0; context = contexts[context].call.context) {
    if (contexts[context].routine->maths) return true;
  }
  return false;
}

void tell_of_first(const WarpStep& step, Mask lanes, std::string_view operation,
                   const TypedRow& result, std::span<const TypedRow> operands) {
  const unsigned parts = alu::is_pair(result.type) ? 2 : 1;
  for (const unsigned lane : Lanes(lanes)) {
    for (unsigned part = 0; part < parts; ++part) {
      NonFinite made{step.by.thread(lane), step.by.line, operation, number_in(result, lane, part),
                     element(result.type) == Scalar::f16};
      bool is_new = !std::isfinite(made.result);
      // A conversion of two floats to a pair has the upper half's first.
      const bool packs = parts == 2 && operands.size() == 2 && !alu::is_pair(operands[0].type);
      for (const TypedRow& operand : packs ? operands.subspan(1 - part, 1) : operands) {
        if (!is_new) break;
        const double value = made.operands.emplace_back(number_in(operand, lane, part));
        is_new = std::isnan(made.result) ? !std::isnan(value) : std::isfinite(value);
      }
      if (is_new) return step.machine.tell(&Observer::made_non_finite, made);
    }
  }
}

}  // namespace

void compute_real(const WarpStep& step, std::uint32_t context, Mask computed) {
  const auto& [machine, block, warp, frame, instruction, by] = step;
  const alu::Operation& operation = instruction.operation;
  Row& out = frame.row(instruction.out[0]);
  Row before;
  alu::Inputs in{};
  std::array<TypedRow, 4> operands;
  for (std::size_t i = 0; i < in.size(); ++i) {
    in[i] = &frame[instruction.in[i]];
    if (in[i] == &out) in[i] = &(before = out);
    operands[i] = {operation.inputs[i], in[i]};
  }
  operation.run(operation, out, in, computed);
  if (!has_non_finite({operation.output, &out})) [[likely]]
    return;
  if (is_within_maths(machine.contexts, context)) return;
  const auto& function =
      machine.program.module().functions[machine.contexts[context].routine->function];
  tell_of_first(step, by.lanes & ~frame.unwritten({instruction.out[0]}),
                function.instructions[instruction.origin].opcode, {operation.output, &out},
                std::span(operands).first(operation.input_count));
}

void watch_result(const WarpStep& step, const Context& context, const Call& call) {
  const Routine::Maths& maths = context.routine->maths.value();
  if (maths.result == Scalar::none) return;
  const TypedRow result{maths.result, &step.frame[Ref{1}]};
  if (!has_non_finite(result) || is_within_maths(step.machine.contexts, context.call.context))
    return;
  const Frame outer = step.machine.frame(step.warp, context.call.context);
  std::vector<TypedRow> operands;
  for (std::size_t i = 0; i < call.arguments.size(); ++i)
    operands.push_back({maths.parameters.at(i), &outer[call.arguments[i]]});
  tell_of_first(step, step.by.lanes & ~step.frame.unwritten(Ref{1}),
                step.machine.program.module().functions[context.routine->function].name, result,
                operands);
}

}  // namespace clinic::sim::machine
