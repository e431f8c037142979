#include "cost/known_bits.hpp"

#include <algorithm>
#include <bit>
#include <span>
#include <utility>

#include "sim/lanes.hpp"

namespace clinic::cost {
namespace {

Known known(int bits, std::uint64_t value) {
  bits = std::min(bits, Known::kMostBits);
  return {bits, value & sim::low_bits(bits)};
}

Known constant(std::uint64_t value) {
  return {Known::kMostBits, value & sim::low_bits(Known::kMostBits), true};
}
int zeros_of(const Known& a) { return std::min(a.bits, std::countr_zero(a.value)); }
Known sum_of(const Known& a, const Known& b) {
  return known(std::min(a.bits, b.bits), a.value + b.value);
}

Known product_of(const Known& a, const Known& b) {
  return known(std::min(a.bits + zeros_of(b), b.bits + zeros_of(a)), a.value * b.value);
}

Known either_of(const Known& a, const Known& b) {
  Known result = known(std::min({a.bits, b.bits, std::countr_zero(a.value ^ b.value)}), a.value);
  result.is_uniform = a.is_uniform && b.is_uniform;
  return result;
}

}  // namespace

// A register that is set in several places holds any of those values, wherever it is read.
KnownBits::KnownBits(const ptx::Function& function)
    : registers_(function.register_count), sums_(registers_.size()) {
  // The assembler lays shared arrays end to end, from an aligned start.
  for (std::uint64_t end = 0; const ptx::Variable& variable : function.variables) {
    const bool is_shared = variable.space == ptx::Space::shared;
    const std::uint64_t step = is_shared ? std::max(variable.alignment, 1U) : 1;
    end = shared_offsets_.emplace_back((end + step - 1) / step * step) +
          (is_shared ? variable.size : 0);
  }
  std::vector<bool> is_set(registers_.size());
  for (bool changed = true, is_first = true; std::exchange(changed, false); is_first = false) {
    for (const ptx::Instruction& instruction : function.instructions) {
      if (instruction.operands.size() < 2) continue;
      const ptx::Operand& to = instruction.operands[0];
      if (to.kind != ptx::Operand::Kind::reg) continue;
      if (is_first) {
        const auto& operands = instruction.operands;
        const bool is_sum = instruction.opcode.starts_with("add.s") &&
                            operands.back().kind == ptx::Operand::Kind::integer &&
                            operands[1].kind == ptx::Operand::Kind::reg &&
                            is_set[operands[1].index];
        sums_[to.index] = is_sum && !is_set[to.index] ? &instruction : nullptr;
      }
      Known result = result_of(instruction);
      if (is_set[to.index]) result = either_of(registers_[to.index], result);
      changed |= std::exchange(registers_[to.index], result) != result;
      is_set[to.index] = true;
    }
  }
}

Known KnownBits::of(const ptx::Operand& operand) const {
  switch (operand.kind) {
    using enum ptx::Operand::Kind;
    case reg: return registers_[operand.index];
    case local_variable: return constant(shared_offsets_[operand.index] + operand.bits);
    case integer:
    case module_variable: return constant(operand.bits);
    case special:
      return {.is_uniform = operand.name.starts_with("%n") || operand.name.starts_with("%ctaid")};
    case address: {
      const Known base = operand.items.empty() ? Known{} : of(operand.items[0]);
      Known result = sum_of(base, constant(operand.bits));
      result.is_uniform = base.is_uniform;
      return result;
    }
    default: return {};
  }
}

Place KnownBits::place_of(const ptx::Operand& address) const {
  if (address.items.empty()) return {};
  const ptx::Operand* base = address.items.data();
  std::uint64_t offset = address.bits + base->bits;
  while (base->kind == ptx::Operand::Kind::reg && sums_[base->index] != nullptr) {
    const auto& operands = sums_[base->index]->operands;
    offset += operands.back().bits;
    base = &operands[1];
  }
  return {base->kind, base->index, offset};
}

Known KnownBits::result_of(const ptx::Instruction& instruction) const {
  const std::string_view opcode = instruction.opcode;
  const std::string_view name = name_in(opcode);
  const auto inputs = std::span(instruction.operands).subspan(1);
  const auto in = [&](std::size_t i) { return i < inputs.size() ? of(inputs[i]) : Known{}; };
  const bool is_high = opcode.find(".hi") != std::string_view::npos;
  const auto [a, b] = std::pair(in(0), in(1));

  Known result;
  if (name == "mov" || name == "cvta" ||
      (name == "cvt" && opcode.size() == 11 && opcode[8] != 'f')) {
    result = a;
  } else if (name == "add") {
    result = sum_of(a, b);
  } else if (name == "sub") {
    result = known(std::min(a.bits, b.bits), a.value - b.value);
  } else if ((name == "mul" || name == "mad") && !is_high) {
    result = name == "mul" ? product_of(a, b) : sum_of(product_of(a, b), in(2));
  } else if (name == "shl" && inputs.back().kind == ptx::Operand::Kind::integer) {
    result = product_of(a, constant(std::uint64_t{1} << (inputs.back().bits % 64)));
  } else if (name == "and") {
    result =
        known(std::max({std::min(a.bits, b.bits), zeros_of(a), zeros_of(b)}), a.value & b.value);
  } else if (name == "or" || name == "xor") {
    result = known(std::min(a.bits, b.bits), name == "or" ? a.value | b.value : a.value ^ b.value);
  } else if (name == "selp") {
    result = either_of(a, b);
  }
  result.is_uniform = name != "atom" && std::ranges::all_of(inputs, [&](const ptx::Operand& input) {
                        return of(input).is_uniform;
                      });
  return result;
}

}  // namespace clinic::cost
