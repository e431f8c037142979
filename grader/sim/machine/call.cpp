// Calls and returns.
#include "sim/machine/step.hpp"

namespace clinic::sim::machine {
namespace {

[[gnu::always_inline]] inline void copy(const WarpStep& step, const Frame& to, std::uint32_t row,
                                        const Frame& from, Ref ref) {
  if (step.by.lanes == step.warp.live) {
    copy_row(to.row(row), from[ref]);
  } else {
    for (const unsigned lane : Lanes(step.by.lanes)) to.row(row)[lane] = from[ref][lane];
  }
  to.mark_written(row, step.by.lanes);
  for (const unsigned lane : Lanes(from.unwritten(ref) & step.by.lanes)) {
    to.set_detail(row, lane, from.detail(ref, lane, 64, step.by));
  }
}

}  // namespace

Position enter_function(const WarpStep& step, Position from, const Call& call,
                        const Routine& callee) {
  if (callee.builtin != Routine::Builtin::none) {
    call_builtin(step, call, callee);
    return {from.context, from.pc + 1};
  }
  Machine& machine = step.machine;
  if (call.arguments.size() != callee.parameter_rows || call.results.size() > callee.result_rows) {
    end_launch(Ending::Kind::trapped, step.by, "a call with the wrong arguments for its function");
  }
  if (machine.contexts[from.context].depth == kDeepestCall) {
    end_launch(Ending::Kind::too_deep, step.by);
  }
  if (machine.contexts.is_full()) {
    end_launch(Ending::Kind::unsupported, step.by, "recursion with this many different calls");
  }
  const std::uint32_t context = machine.contexts.enter(from, callee);
  machine.open_frame(step.warp, context, step.by);
  machine.charge(step.block, callee.local_size / kLocalBytesInStep);
  const Frame outer = machine.frame(step.warp, from.context);
  const Frame inner = machine.frame(step.warp, context);
  for (std::uint32_t i = 0; i < callee.parameter_rows; ++i) {
    copy(step, inner, callee.first_parameter() + i, outer, call.arguments[i]);
  }
  return {context, 0};
}

Position leave_function(const WarpStep& step, std::uint32_t context) {
  const Contexts& contexts = step.machine.contexts;
  const Position from = contexts[context].call;
  const Call& call = contexts[from.context].routine->calls[contexts.instruction_at(from).target];
  if (step.machine.watches_numbers && contexts[context].routine->maths)
    watch_result(step, contexts[context], call);
  const Frame outer = step.machine.frame(step.warp, from.context);
  for (std::uint32_t i = 0; i < call.results.size(); ++i) {
    copy(step, outer, call.results[i], step.frame, Ref{1 + i});
  }
  return {from.context, from.pc + 1};
}

}  // namespace clinic::sim::machine
