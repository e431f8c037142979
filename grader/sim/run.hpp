// One launch on the simulator. The same program, memory and schedule give the same events, always.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <limits>
#include <memory>
#include <string>
#include <vector>

#include "sim/events.hpp"
#include "sim/program.hpp"
#include "sim/shape.hpp"

namespace clinic::sim {

class Journal;

namespace machine {
struct Machine;
}

// Deeper than any GPU's stack goes by default.
inline constexpr std::uint32_t kDeepestCall = 2048;

// A step is one instruction of one warp. Accesses, fences and printing count as several.
struct Limits {
  static constexpr std::uint64_t kNone = std::numeric_limits<std::uint64_t>::max();

  std::uint64_t block_steps = kNone;
  std::uint64_t launch_steps = kNone;
  std::uint64_t waiting_steps = kNone;  // in a row, while every thread polls or waits
  std::uint64_t printed_bytes = kNone;  // past this, printf is counted but no longer formatted

  // A GPU's, until a program sets others. Only a recursion is held to the stack's, and only in
  // optimised code, whose frames are those of a GPU.
  std::uint64_t heap_bytes = 8 << 20;
  std::uint64_t stack_bytes = 1024;
  bool holds_to_stack = false;

  // Asked every few thousand steps, with the number of blocks that have ended.
  std::function<bool(std::uint64_t blocks_done)> abandon;
};

struct Launch {
  Shape shape;  // one that a GPU would accept
  std::uint32_t dynamic_shared = 0;
  std::vector<std::vector<std::byte>> arguments;

  // The order of blocks and of warps: 0 is by rank, 1 is the reverse, and any other is a seed.
  std::uint64_t schedule = 0;
  Limits limits;

  // Of a cooperative launch: 8 bytes of global memory, all zero, where `grid.sync()` meets.
  Address grid_workspace = 0;

  // With one, warps take short turns, so that their accesses mingle as on a GPU.
  Follower* follower = nullptr;

  BlockSource* blocks = nullptr;
  Journal* journal = nullptr;
};

struct Ending {
  enum class Kind {
    finished,
    faulted,     // the observers were told of a fault that nothing can follow
    over_limit,  // of steps; `parties` says where each thread of the block is
    flooded,     // the same, and mostly by printing
    stuck,       // nothing changes any more; `parties` is set too
    too_deep,
    stack_overflow,
    trapped,
    not_cooperative,  // and yet the grid synchronises
    failed_assert,    // `detail` is the condition
    unsupported,      // `detail` is what, and `call` the library function that leads there
    abandoned,  // as was asked, or where a value that skipped blocks left unknown would steer it
    running,    // It has not ended yet.
  };
  Kind kind = Kind::finished;
  Thread thread;
  Line line;
  std::string detail;
  std::string call;
  std::vector<Party> parties;
  Line circled_barrier;  // that a block which does not end keeps passing
  std::uint64_t steps = 0;
  std::uint64_t work = 0;  // steps as the limits count them
  std::uint64_t blocks_done = 0;
  std::string printed;
  Line lone_mask;  // of the first `__activemask()` that named fewer lanes than were there
  Line full_heap;  // of the first `malloc()` that the heap had no room for
  bool lanes_ran_ahead = false;

  struct Context {
    Line call;  // that opened it
    std::uint32_t function = 0;
  };
  std::vector<Context> contexts;
};

class Run {
 public:
  // Each event reaches the observers in their order. All four must outlive this.
  Run(const Program& program, Memory& memory, const Launch& launch,
      std::span<Observer* const> observers);
  Run(const Run&) = delete;
  Run& operator=(const Run&) = delete;
  ~Run();

  Ending to_end();

  // These are for the callbacks of a run that is under way.
  [[nodiscard]] Ending so_far() const;
  [[nodiscard]] std::uint64_t steps() const;
  [[nodiscard]] bool has_printed() const;

 private:
  std::unique_ptr<machine::Machine> machine_;
};

}  // namespace clinic::sim
