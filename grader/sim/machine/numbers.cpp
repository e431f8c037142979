// Tells of the instruction or function that makes a NaN or an infinity from operands that had none.
#include <algorithm>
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

// Only an exponent of all ones carries into the place of the sign, when 1 is added to it.
[[gnu::always_inline]] inline bool has_non_finite(const TypedRow& result) {
  static constexpr auto kExponents = [] {
    std::array<std::uint64_t, alu::kScalars.size()> all{};
    for (std::size_t i = 0; i < all.size(); ++i) {
      const std::uint64_t low = alu::format_of(static_cast<Scalar>(i)).infinity();
      all[i] = alu::is_pair(static_cast<Scalar>(i)) ? low << 16 | low : low;
    }
    return all;
  }();
  const std::uint64_t exponents = kExponents[static_cast<std::size_t>(result.type)];
  const std::uint64_t ones = exponents & ~(exponents << 1);
  Quad sums{};
#pragma GCC unroll 8
  for (unsigned i = 0; i < kQuads; ++i) sums |= (quads_of(*result.row)[i] & exponents) + ones;
  return !is_zero(sums & ~exponents);
}

struct Typed {
  Scalar type = Scalar::none;
  std::uint64_t bits = 0;
};

// `part` chooses within a pair. An integer operand is taken to be signed.
double number_in(Typed value, unsigned part = 0) {
  const std::uint64_t bits = value.bits >> (alu::is_pair(value.type) ? 16 * part : 0);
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

bool tell_if_new(const WarpStep& step, unsigned lane, std::string_view operation, Typed result,
                 std::span<const Typed> operands) {
  const unsigned parts = alu::is_pair(result.type) ? 2 : 1;
  // A conversion of two floats to a pair has the upper half's first.
  const bool packs = parts == 2 && operands.size() == 2 && !alu::is_pair(operands[0].type);
  for (unsigned part = 0; part < parts; ++part) {
    const double number = number_in(result, part);
    const auto own = packs ? operands.subspan(1 - part, 1) : operands;
    const auto is_sound = [&](Typed operand) {
      const double value = number_in(operand, part);
      return std::isnan(number) ? !std::isnan(value) : std::isfinite(value);
    };
    if (std::isfinite(number) || !std::ranges::all_of(own, is_sound)) continue;
    NonFinite made{step.by.thread(lane), step.by.line, operation, number,
                   element(result.type) == Scalar::f16};
    for (const Typed operand : own) made.operands.push_back(number_in(operand, part));
    step.machine.tell(&Observer::made_non_finite, made);
    return true;
  }
  return false;
}

void tell_of_first(const WarpStep& step, Mask lanes, std::string_view operation,
                   const TypedRow& result, std::span<const TypedRow> rows) {
  std::vector<Typed> operands(rows.size());
  for (const unsigned lane : Lanes(lanes)) {
    for (std::size_t i = 0; i < rows.size(); ++i)
      operands[i] = {rows[i].type, (*rows[i].row)[lane]};
    if (tell_if_new(step, lane, operation, {result.type, (*result.row)[lane]}, operands)) return;
  }
}

}  // namespace

void compute_real(const WarpStep& step, std::uint32_t context, const alu::Inputs& in,
                  Mask computed) {
  const auto& [machine, block, warp, frame, instruction, by] = step;
  const alu::Operation& operation = instruction.operation;
  Row& out = frame.row(instruction.out[0]);
  const bool overwrites = in[0] == &out || in[1] == &out || in[2] == &out || in[3] == &out;
  Row before;
  if (overwrites) copy_row(before, out);
  operation.run(operation, out, in, computed);
  if (!has_non_finite({operation.output, &out})) [[likely]]
    return;
  if (is_within_maths(machine.contexts, context)) return;
  std::array<TypedRow, 4> operands;
  for (std::size_t i = 0; i < in.size(); ++i)
    operands[i] = {operation.inputs[i], in[i] == &out ? &before : in[i]};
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

void watch_atomic(const WarpStep& step, unsigned lane, std::array<std::uint64_t, 2> operands,
                  std::uint64_t result) {
  const Scalar type = step.instruction.operation.output;
  tell_if_new(step, lane, "add", {type, result},
              std::array{Typed{type, operands[0]}, Typed{type, operands[1]}});
}

// The greatest term stands for them all, and a NaN among them counts as the greatest.
void watch_product(const WarpStep& step, const alu::Product& product,
                   const std::array<std::span<const std::uint64_t>, 3>& operands,
                   std::span<const std::uint64_t> sums) {
  const std::uint64_t infinity = alu::format_of(product.d).infinity();
  const auto& [a, b, c] = operands;
  for (unsigned i = 0; i < sums.size(); ++i) {
    if ((sums[i] & infinity) != infinity) continue;
    std::array term{Typed{}, Typed{}, Typed{product.c, c[i]}};
    double greatest = -1;
    for (unsigned k = 0; k < product.k && !std::isnan(greatest); ++k) {
      const Typed left{product.a, a[i / product.n * product.k + k]};
      const Typed right{product.b, b[i % product.n * product.k + k]};
      const double size = std::abs(number_in(left) * number_in(right));
      if (size <= greatest) continue;
      greatest = size;
      term = {left, right, term[2]};
    }
    if (tell_if_new(step, 0, "mma", {product.d, sums[i]}, term)) return;
  }
}

}  // namespace clinic::sim::machine
