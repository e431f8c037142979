// What a few threads did in one launch, from barrier to barrier: all that a picture of it needs.
// Its size is bounded whatever the kernel does. Whoever shows its text escapes it.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "check/finding.hpp"
#include "engine/launch.hpp"
#include "lab/expected.hpp"
#include "runtime/past_operation.hpp"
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

  // Of a buffer that host code passes to the launch: where it starts, and which of its elements
  // earlier work has left unwritten.
  std::optional<sim::Address> address;
  std::vector<bool> left_unwritten;
  std::map<std::string, std::int64_t> pointers;  // parameters of other names, and their elements

  // By element: the first step with a write that the trace leaves out. It may be empty.
  std::vector<std::uint32_t> first_unseen_write;

  [[nodiscard]] bool holds(std::int64_t index) const { return index >= 0 && index < count; }
  [[nodiscard]] bool is_padding(std::int64_t index) const {
    return !padding.empty() && holds(index) && padding[index];
  }
  [[nodiscard]] bool starts_as_garbage(std::int64_t index) const {
    return left_unwritten.empty() ? starts_unwritten || is_padding(index) : left_unwritten[index];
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
  Value own;               // that the thread itself read or stored then; unknown of an atomic write
  Value found;             // that an atomic update read first, which is what it returns
  std::uint64_t time = 0;  // of that access, in the simulator's order
  std::uint64_t count = 1;
  Mark mark = Mark::none;
  bool is_blamed = false;  // a finding names it

  sim::Address address = 0;
  unsigned size = 0;
};

// Threads that went no further together.
struct Halt {
  std::uint32_t block = 0;
  std::vector<sim::Party> parties;

  // Null if the thread is in none.
  [[nodiscard]] const sim::Party* party_of(sim::Thread thread) const;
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
  std::vector<Halt> halts;    // one for each block at most, that of the subject first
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
  std::optional<std::size_t> device_array;  // in which the launch leaves what host code returns
};

struct HostOperation : runtime::PastOperation {
  std::size_t place = 0;          // in the call's history, from 1
  std::uint64_t launch = 0;       // its number among the launches, from 1; 0 if it is none
  bool is_blamed = false;         // by a finding
  std::size_t awaited_place = 0;  // of the record that it waits for, if any

  // The findings that blame it before any other operation, as indices, except for missing waits.
  // Those give the place of their other side.
  std::vector<std::size_t> findings;
  std::vector<std::size_t> unordered_with;
};

// One call of a lab's host function.
struct HostCall {
  std::string text;                       // "saxpy with n = 768"
  std::vector<HostOperation> operations;  // that were kept, in order
  std::size_t operation_count = 0;
  std::uint64_t launch_count = 0;
  std::uint64_t drawn_launch = 0;  // from 1; 0 if there is none, and then the trace has no steps
};

// A finding other than the subject that names threads of the drawn launch.
struct OtherFinding {
  check::Finding finding;
  std::optional<std::uint32_t> step;  // in which the followed threads show it, kept or not
};

// Why a failing launch makes a poor picture.
enum class Drawback : std::uint8_t { none, no_access, lucky_race };

struct Trace {
  std::string case_id;
  Drawback of_smallest = Drawback::none;  // for which this case is drawn in place of that one
  std::string fuller_case;  // that would be drawn in its place, had this one not been asked for
  std::string launch;       // "<<<3, 256>>> n = 768, m = 4", or "scan<<<3, 256>>>" from host code
  sim::Shape shape;
  std::vector<check::Finding> findings;  // of this case, causes first

  // The first of them. Where no checker names its threads, as for a wrong output, the tracer has.
  // With host code it is the first that lies in the drawn launch, if any does.
  std::optional<check::Finding> subject;
  std::vector<OtherFinding> others;

  std::vector<Array> arrays;         // the launch's buffers first
  std::vector<sim::Thread> threads;  // that were followed, by flat id
  std::vector<Step> steps;           // that were kept, in a row
  std::uint32_t step_count = 0;
  std::uint32_t telling_step = 0;  // where the first finding happens
  std::vector<Request> requests;   // by line
  std::vector<Output> outputs;     // none if the launch did not finish
  std::optional<HostCall> host;

  [[nodiscard]] Drawback drawback() const;

  // The thread that the subject is blamed on, and the one to set beside it, which may be the same.
  [[nodiscard]] sim::Thread blamed() const {
    return subject ? subject->sites.front().threads.value().id : sim::Thread{};
  }
  [[nodiscard]] sim::Thread counterpart() const {
    return subject ? subject->sites.back().threads.value().id : sim::Thread{};
  }
};

}  // namespace clinic::trace
