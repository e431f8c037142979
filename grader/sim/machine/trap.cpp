// A trap ends the launch. One of them is how cooperative groups refuse to synchronise a grid.
#include "sim/machine/step.hpp"

namespace clinic::sim::machine {
namespace {

bool is_in_groups_header(const Machine& machine, std::uint32_t context,
                         const Instruction& instruction) {
  const ptx::Module& module = machine.program.module();
  const auto& code = module.functions[machine.contexts[context].routine->function].instructions;
  const auto file = module.files.find(code[instruction.origin].location.file);
  return file != module.files.end() && file->second.ends_with("cooperative_groups.h");
}

}  // namespace

// In a debug build, `__trap()` is a function of its own.
void stop_at_trap(const WarpStep& step, std::uint32_t context) {
  const Machine& machine = step.machine;
  const Position call = machine.contexts[context].call;
  const bool is_for_grid =
      machine.asked_for_grid && machine.launch.grid_workspace == 0 &&
      (is_in_groups_header(machine, context, step.instruction) ||
       (context != 0 &&
        is_in_groups_header(machine, call.context, machine.contexts.instruction_at(call))));
  end_launch(is_for_grid ? Ending::Kind::not_cooperative : Ending::Kind::trapped, step.by);
}

}  // namespace clinic::sim::machine
