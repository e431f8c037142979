#include "sim/program.hpp"

#include <algorithm>
#include <stdexcept>

#include "sim/decode/linker.hpp"

namespace clinic::sim {

Program::Program(std::shared_ptr<const ptx::Module> module, const std::string& kernel,
                 const FileTest& is_users, std::vector<Slot> variables, bool is_debug_build)
    : module_(std::move(module)),
      variables_(std::move(variables)),
      is_debug_build_(is_debug_build) {
  const auto& functions = module_->functions;
  const auto found = std::ranges::find(functions, kernel, &ptx::Function::name);
  if (found == functions.end() || !found->is_kernel || !found->has_body) {
    throw std::invalid_argument("the PTX has no kernel called " + kernel);
  }
  kernel_ = static_cast<std::uint32_t>(found - functions.begin());

  decode::Linker linker(*this, is_users, code_);
  linker.need(kernel_);
  while (const auto function = linker.next_needed()) {
    const Routine& routine = linker.decoded(*function);
    const Routine::Builtin builtin = routine.builtin;
    code_.uses_heap |=
        builtin == Routine::Builtin::allocate || builtin == Routine::Builtin::release;
    for (const Call& call : routine.calls) {
      if (!call.function) linker.need_pointed_at();
    }
    for (const Instruction& instruction : routine.code) {
      code_.has_fence |= instruction.op == Op::fence || instruction.releases;
      code_.has_atomic |= instruction.op == Op::atomic;
      code_.has_atomic_flag |=
          instruction.replaces || (is_atomic(instruction.action) && instruction.op != Op::atomic);
      code_.has_non_coherent_load |= instruction.non_coherent;
      code_.has_exchange |= instruction.op == Op::collective && instruction.out[0] != 0;
      const auto reads = [&](Special special) {
        return instruction.op == Op::special && static_cast<Special>(instruction.mode) == special;
      };
      code_.reads_active_mask |= reads(Special::active_mask);
      code_.reads_clock |= reads(Special::clock) || reads(Special::timer);
      code_.has_compare_and_swap |= instruction.compares;
      code_.has_copy |= instruction.op == Op::copy;
      code_.has_gate |= instruction.op == Op::mbarrier || instruction.counts_threads();
    }
  }
}

const ptx::DebugInfo& Program::debug_info() const {
  std::call_once(debug_info_read_, [this] { debug_info_ = ptx::read_debug_info(*module_); });
  return debug_info_;
}

}  // namespace clinic::sim
