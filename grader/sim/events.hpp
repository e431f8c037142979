// What the machine tells of a launch. It judges nothing itself. An event covers a whole warp, so
// the virtual call is paid once for 32 threads.
#pragma once

#include <array>
#include <bit>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "sim/definedness.hpp"
#include "sim/memory.hpp"
#include "sim/place.hpp"

namespace clinic::sim {

class Program;
struct Routine;
struct Launch;
struct Ending;

enum class Scope : std::uint8_t { block, device };

// Aligned and in bounds, and never to local memory. It is told after it has happened.
struct Access {
  Actors by;
  const Region* region = nullptr;
  const Row* offsets = nullptr;
  unsigned size = 4;  // 1, 2, 4, 8 or 16 bytes
  Action action = Action::read;
  std::array<const Row*, 2> values{};  // of a plain write, 8 bytes a row
  bool non_coherent = false;           // a read through the read-only cache, as by `__ldg`
  bool of_copy = false;      // a part of a `Copy`: a read as it starts, or a write as it lands
  std::uint32_t serial = 0;  // of that copy

  // Of an atomic. Its lanes take their turns from the lowest up.
  Scope scope = Scope::device;
  bool reads = false;     // it is no mere store
  bool acquires = false;  // it needs no fence after it
  bool releases = false;  // it needs none before it
  bool compares = false;  // it is a compare-and-swap
  bool changes = false;   // it left another value than it found
  Mask stored = 0;        // the lanes that did write

  // Of an atomic that reads and writes: what each lane found, and the lanes that found garbage.
  const Row* found = nullptr;
  Mask found_unwritten = 0;

  bool is_consecutive = false;  // It is known that all 32 lanes have one place after another.
  Mask breaks = kAllLanes;  // The other lanes have the place of the lane before them, or the next.
};

// An access that the machine refused. Bytes out of bounds read as 0, and a write is dropped.
struct Stray {
  enum class Reason { outside, misaligned, read_only };
  Reason reason = Reason::outside;
  Thread thread;
  Line line;
  Action action = Action::read;
  unsigned size = 4;
  Address address = 0;
};

// An infinity from finite operands, or a NaN from operands of which none is one.
struct NonFinite {
  Thread thread;
  Line line;
  std::string_view operation;  // an opcode, or a maths function's name
  double result = 0;
  bool is_half = false;
  std::vector<double> operands;
};

struct UnwrittenUse {
  enum class As { branch, address };
  As as = As::branch;
  Thread thread;
  Line line;
  Origin origin;
};

// The threads of one block that are at one place.
struct Party {
  ThreadState state = ThreadState::running;
  Line line;
  Line outer_line;  // in the kernel itself, where `line` is in a function that it calls
  Thread first;
  std::uint32_t last_rank = 0;
  std::uint32_t threads = 0;
  std::array<Mask, 32> lanes{};  // by warp
};

// A `*_sync` call that can never be carried out as written.
struct BadMask {
  std::string_view call;  // "a shuffle"
  Thread thread;
  Line line;
  Mask mask = 0;
  Party absent;  // the lanes that wait elsewhere; no threads if the mask omits the caller
};

// A call of the tensor cores for which CUDA defines no result.
struct BadMatrix {
  enum class Reason {
    partial_warp,
    pointers_differ,  // These two are between `lane` and lane 0.
    strides_differ,
    pointer_misaligned,
    stride_misaligned,
    local,
    row_misaligned,  // These two are of ldmatrix.
    not_shared,
  };
  Reason reason = Reason::partial_warp;
  Actors by;
  unsigned lane = 0;
  Address address = 0;       // only where something is misaligned
  unsigned size = 1;         // of an element
  std::uint32_t stride = 0;  // in elements
  std::uint32_t wanted = 0;  // the alignment in bytes, or lane 0's stride
  bool faults = false;       // The requests themselves are misaligned, so a GPU would stop.
  Action action = Action::read;

  [[nodiscard]] Party callers() const {
    Party party{ThreadState::at_warp_sync,
                by.line,
                by.line,
                by.thread(first_lane(by.lanes)),
                by.thread(std::bit_width(by.lanes) - 1).rank,
                static_cast<std::uint32_t>(std::popcount(by.lanes))};
    party.lanes.at(by.warp) = by.lanes;
    return party;
  }
};

// A barrier that need not be for the whole block. Those below `kNumberedBarriers` have a count of
// threads, and the rest are the block's mbarriers.
using Gate = std::uint32_t;
inline constexpr Gate kNumberedBarriers = 16;

// A barrier that can never complete, or whose use has no defined result.
struct BadBarrier {
  enum class Reason {
    numbers_differ,  // threads wait for the whole block, at two numbers
    too_few,
    too_many,
    counts_differ,  // `given` is the other count
    bad_number,
    bad_count,
    uninitialised,
    over_arrival,  // `given` arrivals, where `count` are pending
  };
  Reason reason = Reason::too_few;
  Thread thread;
  Line line;
  std::uint32_t number = 0;
  std::uint32_t count = 0;  // of threads or arrivals that it is for
  std::uint32_t given = 0;  // of those that have come
  Address object = 0;       // of an mbarrier
  std::vector<Party> parties;
};

// One warp's asynchronous copy from global to shared memory. It lands only when it is waited for.
struct Copy {
  Access from;                 // of the lanes that read anything, as if each read the whole size
  Access to;                   // its `serial` counts a block's copies, from 0
  const Row* bytes = nullptr;  // that each lane reads; the rest are zeros
};

// Of each of its threads' copies, those with a serial below `before[lane]`.
struct CopyMark {
  enum class Kind : std::uint8_t { commit, wait, wait_for_all, tie };
  Kind kind = Kind::commit;
  Actors by;
  std::array<std::uint32_t, kWarpSize> before{};
  Gate gate = 0;  // for a tie: its phase does not end until they have landed
};

// Instructions that some lanes ran in a row. All but the last are arithmetic.
struct Stretch {
  Actors by;  // at the line that called the routine, if one did
  const Routine* routine = nullptr;
  std::uint32_t first = 0;
  std::uint32_t end = 0;
};

// Chooses the blocks that a machine runs, in place of the launch's schedule.
class BlockSource {
 public:
  virtual ~BlockSource() = default;

  // By rank, and each at most once; none ends the launch. It `is_needed` if the others wait for it.
  virtual std::optional<std::uint32_t> next_block(bool is_needed) = 0;

  // Before each run of the launch.
  virtual void rewind() {}

  // Whether all that it has given and would give are the grid's blocks, in the schedule's order.
  virtual bool takes_all() { return false; }

  // For a machine that shares global memory with others. These come before an atomic there, and
  // before an unwritten value is stored there.
  virtual void before_atomic() {}
  virtual void before_unwritten_store() {}
};

// Follows a launch instruction by instruction.
class Follower {
 public:
  virtual ~Follower() = default;

  // Before the last instruction is carried out, so the events up to the next stretch are its own.
  virtual void ran(const Stretch& /*stretch*/) {}

  // These have no region. The offsets are within a thread's own memory, or are addresses.
  virtual void accessed_local(const Access& /*access*/) {}
  virtual void prefetched(const Access& /*access*/) {}

  virtual void slept(std::uint32_t /*nanoseconds*/) {}

  // What the warp's clock reads, if the follower keeps time.
  virtual std::optional<std::uint64_t> clock(bool /*in_nanoseconds*/) { return std::nullopt; }
};

class Observer {
 public:
  virtual ~Observer() = default;

  // An observer that can start afresh and be split lets a launch be tried more than once, and on
  // many cores. Each twin sees some of the blocks, and is then absorbed.
  [[nodiscard]] virtual std::unique_ptr<Observer> twin() const { return nullptr; }
  virtual void absorb(Observer& /*twin*/) {}

  // All three stay alive until the launch has ended.
  virtual void launch_started(const Program& /*program*/, const Memory& /*memory*/,
                              const Launch& /*launch*/) {}
  virtual void launch_ended(const Ending& /*ending*/) {}

  virtual void block_started(Resident /*resident*/) {}
  virtual void block_ended(Resident /*resident*/) {}

  [[nodiscard]] virtual bool watches_accesses() const { return true; }
  virtual void accessed(const Access& /*access*/) {}

  // This event is so frequent that it is only sure to be told to those that ask.
  [[nodiscard]] virtual bool counts_work() const { return false; }
  virtual void worked(const Actors& /*by*/, std::uint64_t /*instructions*/) {}

  // A thread that has exited counts as arriving, at either kind of barrier.
  virtual void barrier_passed(Resident /*resident*/, Line /*line*/) {}
  virtual void warp_synced(const Actors& /*by*/) {}
  virtual void fenced(const Actors& /*by*/, Scope /*scope*/) {}

  // This too is only looked for if some observer asks. It is told of one lane at a time.
  [[nodiscard]] virtual bool watches_numbers() const { return false; }
  virtual void made_non_finite(const NonFinite& /*made*/) {}

  // Those who pass a gate come after all who had arrived when it last opened.
  virtual void gate_reached(const Actors& /*by*/, Gate /*gate*/) {}
  virtual void gate_opened(Resident /*resident*/, Gate /*gate*/, Line /*line*/) {}
  virtual void gate_passed(const Actors& /*by*/, Gate /*gate*/) {}

  // Initialising it is a write, and any other use an atomic read.
  virtual void mbarrier_used(const Access& /*access*/) {}

  virtual void copy_started(const Copy& /*copy*/) {}
  virtual void copies_marked(const CopyMark& /*mark*/) {}
  virtual void copy_landed(const Copy& /*copy*/, Line /*wait*/) {}

  virtual void strayed(const Stray& /*stray*/) {}
  virtual void matrix_failed(const BadMatrix& /*bad*/) {}
  virtual void used_unwritten(const UnwrittenUse& /*use*/) {}
  virtual void barrier_left_by(const Party& /*exited*/, Line /*barrier*/) {}
  virtual void barriers_differ(std::span<const Party> /*parties*/) {}
  virtual void mask_failed(const BadMask& /*bad*/) {}
  virtual void barrier_failed(const BadBarrier& /*bad*/) {}
};

}  // namespace clinic::sim
