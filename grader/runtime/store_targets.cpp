#include "runtime/store_targets.hpp"

#include <algorithm>

#include "support/text.hpp"

namespace clinic::runtime {
namespace {

using Named = ptx::Operand::Kind;

// Where a register's value may come from: a bit for each parameter, and these two.
using Roots = std::uint64_t;
constexpr Roots kFromVariable = Roots{1} << 62;
constexpr Roots kFromAnywhere = Roots{1} << 63;

class RootFinder {
 public:
  RootFinder(const ptx::Module& module, const ptx::Function& kernel)
      : module_(module), kernel_(kernel), registers_(kernel.register_count) {}

  Roots of_stores() {
    for (std::vector<Roots> before; before != registers_;) {
      before = registers_;
      for (const ptx::Instruction& instruction : kernel_.instructions) follow(instruction);
    }
    return stores_;
  }

 private:
  [[nodiscard]] Roots roots_of(const ptx::Operand& operand) const {
    if (operand.kind == Named::reg) return registers_[operand.index];
    if (operand.kind == Named::module_variable)
      return module_.variables[operand.index].space == ptx::Space::global ? kFromVariable : 0;
    if (operand.kind == Named::local_variable) {
      const auto found = std::ranges::find(kernel_.parameters, operand.index);
      if (found == kernel_.parameters.end()) return 0;
      const auto place = found - kernel_.parameters.begin();
      return place < 62 ? Roots{1} << place : kFromAnywhere;
    }
    Roots roots = 0;
    for (const ptx::Operand& item : operand.items) roots |= roots_of(item);
    return roots;
  }

  void give(const ptx::Operand& result, Roots roots) {
    if (result.kind == Named::reg) registers_[result.index] |= roots;
    if (result.kind == Named::address) return;
    for (const ptx::Operand& item : result.items) give(item, roots);
  }

  [[nodiscard]] bool only_prints(const ptx::Instruction& call) const {
    return std::ranges::any_of(call.operands, [&](const ptx::Operand& callee) {
      if (callee.kind != Named::function) return false;
      const std::string& name = module_.functions[callee.index].name;
      return name == "vprintf" || name == "__assertfail" || name.starts_with("__internal_");
    });
  }

  void follow(const ptx::Instruction& instruction) {
    const std::string& opcode = instruction.opcode;
    const auto has = [&](std::string_view part) { return support::contains(opcode, part); };
    if (opcode.starts_with("call") && !only_prints(instruction)) stores_ |= kFromAnywhere;
    const bool stores = opcode.starts_with("st.") || opcode.starts_with("atom.") ||
                        opcode.starts_with("red.") || opcode.starts_with("wmma.store");
    Roots roots = 0;
    bool loads = false;
    for (const ptx::Operand& operand : instruction.operands) {
      const bool is_address = operand.kind == Named::address;
      if (is_address && stores && !has(".shared") && !has(".local") && !has(".param"))
        stores_ |= roots_of(operand);
      loads |= is_address && !has(".param");
      if (&operand != instruction.operands.data()) roots |= roots_of(operand);
    }
    // A pointer that comes from memory is loaded whole, or is put together from its halves.
    const bool is_wide = opcode.ends_with("64") && !opcode.ends_with("f64");
    if (loads) roots = is_wide ? kFromAnywhere : 0;
    if (opcode == "mov.b64" && instruction.operands.back().kind == Named::vector)
      roots = kFromAnywhere;
    if (!instruction.operands.empty()) give(instruction.operands[0], roots);
  }

  const ptx::Module& module_;
  const ptx::Function& kernel_;
  std::vector<Roots> registers_;
  Roots stores_ = 0;
};

}  // namespace

StoreTargets store_targets(const ptx::Module& module, const ptx::Function& kernel) {
  const Roots roots = RootFinder(module, kernel).of_stores();
  StoreTargets targets{{}, (roots & kFromVariable) != 0, (roots & kFromAnywhere) != 0};
  for (std::size_t i = 0; i < kernel.parameters.size(); ++i)
    targets.parameters.push_back(i < 62 && (roots >> i & 1) != 0);
  return targets;
}

}  // namespace clinic::runtime
