// What a few threads did in one launch, from barrier to barrier: all that a picture of it needs.
// Its size is bounded whatever the kernel does. Whoever shows its text escapes it.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "check/finding.hpp"
#include "engine/launch.hpp"
#include "lab/expected.hpp"
#include "sim/events.hpp"

namespace clinic::trace {

struct Value {
  enum class State : std::uint8_t { unknown, garbage, known };
  State state = State::unknown;
  double number = 0;
};

// A buffer, a variable, or one block's copy of a shared array.
struct Array {
  std::string name;
  check::Space space = check::Space::none;
  std::optional<std::uint32_t> block;
  std::int64_t count = 0;
  std::int64_t row = 0;  // elements from one row to the next; 0 if it has no rows
  bool is_scalar = false;
  bool has_two_subscripts = false;

  std::int64_t element_size = 1;
  std::optional<engine::Element> type;  // none unless its elements are numbers
  engine::Bytes start;                  // empty unless it is a buffer that starts written
  bool starts_unwritten = false;
  std::vector<bool> padding;

  // By element: the first step with a write that the trace leaves out. It may be empty.
  std::vector<std::uint32_t> first_unseen_write;

  [[nodiscard]] bool holds(std::int64_t index) const { return index >= 0 && index < count; }
  [[nodiscard]] bool is_padding(std::int64_t index) const {
    return !padding.empty() && holds(index) && padding[index];
  }
};

enum class Mark : std::uint8_t { none, unwritten, race, stray };

// One thread's accesses of one kind to one element, from one line, within one step.
struct Touch {
  sim::Thread thread;
  int line = 0;
  sim::Action action = sim::Action::read;
  std::size_t array = 0;
  std::int64_t index = 0;
  Value value;             // in the element after the first read, or after the last write
  std::uint64_t time = 0;  // of that access, in the simulator's order
  Mark mark = Mark::none;
  bool is_blamed = false;  // the first finding names it

  sim::Address address = 0;
  unsigned size = 0;
};

// Threads that went no further together.
struct Halt {
  std::uint32_t block = 0;
  std::vector<sim::Party> parties;
};

// Between two barriers, or two calls of __syncwarp. Blocks, and warps between barriers, do not keep
// in step: step n holds the nth stretch of each.
struct Step {
  enum class End { kernel, warp_sync, barrier, stopped };
  std::uint32_t number = 0;  // from 0
  End end = End::kernel;
  int end_line = 0;
  std::vector<Touch> touches;
  bool is_cut_short = false;  // a thread touched more elements than are kept
  std::optional<Halt> halt;
};

// The costliest request that any warp of the optimised build makes from one line to one array.
struct Request {
  sim::Actors by;
  std::size_t array = 0;
  sim::Action action = sim::Action::read;
  unsigned size = 4;
  std::vector<std::uint64_t> offsets;  // by lane
  unsigned cost = 0;                   // sectors of global memory, or bank conflicts
};

struct Output {
  std::size_t array = 0;
  std::vector<Value> expected;  // unknown where anything will do
  std::vector<Value> got;
  std::vector<std::int64_t> wrong;  // ascending
  bool in_any_order = false;
};

struct Trace {
  std::string case_id;
  std::string launch;  // "<<<3, 256>>> n = 768, m = 4"
  sim::Shape shape;
  std::vector<check::Finding> findings;  // of this case, causes first

  // The first of them. Where no checker names its threads, as for a wrong output, the tracer has.
  std::optional<check::Finding> subject;

  std::vector<Array> arrays;         // the launch's buffers first
  std::vector<sim::Thread> threads;  // that were followed, by flat id
  std::vector<Step> steps;           // that were kept, in a row
  std::uint32_t step_count = 0;
  std::uint32_t telling_step = 0;  // where the first finding happens
  std::vector<Request> requests;   // by line
  std::vector<Output> outputs;     // none if the launch did not finish

  // The thread that the subject is blamed on, and the one to set beside it, which may be the same.
  [[nodiscard]] sim::Thread blamed() const {
    return subject ? subject->sites.front().threads.value().id : sim::Thread{};
  }
  [[nodiscard]] sim::Thread counterpart() const {
    return subject ? subject->sites.back().threads.value().id : sim::Thread{};
  }
};

}  // namespace clinic::trace
