#include "sim/machine/contexts.hpp"

namespace clinic::sim::machine {

Contexts::Contexts(const Routine& kernel)
    : contexts_{{.routine = &kernel}}, callees_(kernel.calls.size()) {}

std::uint32_t Contexts::enter(Position call, const Routine& callee) {
  const Context& parent = contexts_[call.context];
  const std::size_t newest = parent.first_callee + instruction_at(call).target;
  for (std::uint32_t child = callees_[newest]; child != 0; child = contexts_[child].sibling) {
    if (contexts_[child].routine == &callee) return child;
  }
  contexts_.push_back({.routine = &callee,
                       .call = call,
                       .depth = parent.depth + 1,
                       .first_row = parent.first_row + parent.routine->rows,
                       .first_local = parent.first_local + parent.routine->local_size,
                       .line = line_at(call),
                       .first_callee = static_cast<std::uint32_t>(callees_.size()),
                       .sibling = callees_[newest]});
  callees_.resize(callees_.size() + callee.calls.size());
  return callees_[newest] = contexts_.size() - 1;
}

Line Contexts::line_at(Position position) const {
  const Line own = instruction_at(position).line;
  return own ? own.in(position.context) : contexts_[position.context].line;
}

Line Contexts::kernel_line_at(Position position) const {
  while (position.context != 0) position = contexts_[position.context].call;
  return line_at(position);
}

const Context* Contexts::outermost_twin(std::uint32_t context) const {
  const Context* twin = nullptr;
  for (std::uint32_t outer = context; outer != 0;) {
    outer = contexts_[outer].call.context;
    if (contexts_[outer].routine == contexts_[context].routine) twin = &contexts_[outer];
  }
  return twin;
}

const Routine* Contexts::library_call_at(Position position) const {
  const Routine* called = nullptr;
  for (; position.context != 0 && !instruction_at(position).line;
       position = contexts_[position.context].call) {
    called = contexts_[position.context].routine;
  }
  return called;
}

bool Contexts::is_before(Position a, Position b) const {
  const bool a_is_shallower = contexts_[a.context].depth < contexts_[b.context].depth;
  while (a.context != b.context) {
    Position& deeper = contexts_[a.context].depth >= contexts_[b.context].depth ? a : b;
    deeper = contexts_[deeper.context].call;
  }
  return a.pc == b.pc ? a_is_shallower : a.pc < b.pc;
}

}  // namespace clinic::sim::machine
