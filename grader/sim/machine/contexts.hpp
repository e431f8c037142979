// The calling contexts of a launch, as a tree that grows as calls are made. Threads with the same
// call stack have the same context, so one number tells barriers apart and finds a frame.
#pragma once

#include <cstdint>
#include <vector>

#include "sim/routine.hpp"

namespace clinic::sim::machine {

struct Position {
  std::uint32_t context = 0;
  std::uint32_t pc = 0;

  bool operator==(const Position&) const = default;
};

struct Context {
  const Routine* routine = nullptr;
  Position call;  // that opened it
  std::uint32_t depth = 0;
  std::uint32_t first_row = 0;
  std::uint64_t first_local = 0;
  Line line;  // the innermost of the user's lines among the calls that lead here

  std::uint32_t first_callee = 0;  // in `Contexts::callees_`
  std::uint32_t sibling = 0;       // another function reached by the same indirect call
};

class Contexts {
 public:
  // The kernel's is 0.
  explicit Contexts(const Routine& kernel);

  const Context& operator[](std::uint32_t index) const { return contexts_[index]; }
  [[nodiscard]] std::size_t size() const { return contexts_.size(); }
  [[nodiscard]] bool is_full() const {
    return contexts_.size() == kGlobalSlots - kLocalSlots || callees_.size() > (1 << 24);
  }

  // The context that the call instruction at `call` leads to.
  std::uint32_t enter(Position call, const Routine& callee);

  [[nodiscard]] const Instruction& instruction_at(Position position) const {
    return contexts_[position.context].routine->code[position.pc];
  }
  [[nodiscard]] Line line_at(Position position) const;
  [[nodiscard]] Line kernel_line_at(Position position) const;

  // The first call, of those that lead here, of the same function; null if there is no recursion.
  [[nodiscard]] const Context* outermost_twin(std::uint32_t context) const;

  // The function that the innermost of the user's lines calls, on the way there.
  [[nodiscard]] const Routine* library_call_at(Position position) const;

  // In the order of the code, with each function in the place of its call.
  [[nodiscard]] bool is_before(Position a, Position b) const;

 private:
  std::vector<Context> contexts_;
  std::vector<std::uint32_t> callees_;  // for each context and call: the newest child, or 0
};

}  // namespace clinic::sim::machine
