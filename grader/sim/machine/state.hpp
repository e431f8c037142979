// What a running launch consists of.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <vector>

#include "sim/machine/contexts.hpp"
#include "sim/machine/pending.hpp"
#include "sim/machine/registers.hpp"
#include "sim/run.hpp"
#include "support/random.hpp"

namespace clinic::sim::machine {

// Making a frame ready counts as a step for each so many bytes of a thread's local memory.
inline constexpr std::uint64_t kLocalBytesInStep = 64;

// Lanes of a warp that are at the same place. One that waits is at the instruction it waits in.
struct Group {
  Position position;
  Mask lanes = 0;
  ThreadState state = ThreadState::running;
  Mask named = 0;     // by the `*_sync` call that it waits in
  Gate mbarrier = 0;  // that it waits for, if it is at a barrier of that kind

  bool yielded = false;  // it sits out the rest of its warp's turn

  // Digests of the addresses that it polled in this pass of its loop, and in the one before.
  std::uint64_t polls = 0;
  std::uint64_t last_polls = 0;
};

struct Warp {
  // Local memory is interleaved by lane in pieces of this many bytes, the widest access.
  static constexpr std::uint64_t kLocalPiece = 16;

  std::uint32_t index = 0;
  Mask present = 0;  // a block's last warp may be partial
  Mask live = 0;
  bool diverged = false;  // at a branch, since all its lanes last waited for each other
  std::array<Row, 3> thread_index{};
  std::vector<Group> groups;
  Registers registers;
  Region stack{.space = Region::Space::local};
  std::uint32_t turns = 0;
  std::uint32_t interruptions = 0;
  Mask refused = 0;  // the lanes whose last test of an mbarrier has failed

  static constexpr std::uint64_t stack_offset(std::uint64_t local, std::uint64_t lane) {
    return (local / kLocalPiece * kWarpSize + lane) * kLocalPiece + local % kLocalPiece;
  }
};

struct Block {
  Resident resident;
  Dim3 index;
  std::vector<Warp> warps;
  std::vector<std::uint32_t> warp_order;
  std::vector<Region> shared;  // as `Code::shared`
  std::uint64_t steps = 0;
  std::uint64_t surcharge = 0;
  std::uint64_t barriers = 0;
  std::uint64_t steps_at_barrier = 0;
  Line last_barrier;
  Pending pending;
};

std::vector<Observer*> watchers_of_accesses(std::span<Observer* const> observers);

// A launch is ended by throwing its `Ending`.
struct Machine {
  const Program& program;
  Memory& memory;
  const Launch& launch;
  std::span<Observer* const> observers;
  std::vector<Observer*> access_watchers = watchers_of_accesses(observers);
  bool tells_work = std::ranges::any_of(observers, &Observer::counts_work);
  bool watches_numbers = std::ranges::any_of(observers, &Observer::watches_numbers);
  Contexts contexts{program.kernel()};

  // Warps split at their atomics, and the latest group runs, not the earliest, so lanes do not join
  // up again. Atomics that lean on lockstep are no race, and show only this way. It is slow, and
  // unfair to code that asks which lanes are together, so it is for some schedules of small
  // launches.
  bool runs_ahead = launch.schedule > 1 && launch.schedule % 2 == 1 &&
                    launch.shape.threads() <= 256 && program.code().has_atomic &&
                    !program.code().reads_active_mask;

  // Several blocks run together, and each warp gives way after its first few atomics. Two atomics
  // that should have been one are no race either, and show only if another comes between them.
  bool interleaves = launch.schedule > 1 && launch.schedule % 2 == 0 &&
                     launch.shape.threads() <= 256 && program.code().has_atomic;

  // Once a warp has diverged, `__activemask()` names only its caller, as a GPU is free to.
  bool scatters = launch.schedule % 2 == 1;

  support::Random random{launch.schedule};
  Line lone_mask;  // these two as in `Ending`
  Line full_heap;
  bool asked_for_grid = false;  // as `cg::this_grid()` does

  std::uint64_t blocks_done = 0;
  std::uint64_t steps = 0;
  std::uint64_t surcharge = 0;  // more steps toward the limits, for what takes long to check
  std::uint64_t printing_steps = 0;
  std::string printed;
  std::uint64_t heap_bytes = 0;   // of the host's memory, for what this launch has allocated
  std::uint64_t stack_bytes = 0;  // of the host's memory, for all registers and local memory

  // Only ever compared with earlier values, to tell waiting from working.
  std::uint64_t changes = 0;  // to global or shared memory
  std::uint64_t polls = 0;
  std::uint64_t repeated_polls = 0;

  [[nodiscard]] Frame frame(Warp& warp, std::uint32_t context) {
    if (!warp.registers.packed.empty()) [[unlikely]]
      unpack(warp);
    return {warp.registers, contexts[context].first_row, program.code().constants.data()};
  }
  [[nodiscard]] Actors actors(const Block& block, const Warp& warp, const Group& group) const {
    return {block.resident, warp.index, group.lanes, contexts.line_at(group.position)};
  }

  template <class... Parameters>
  void tell(void (Observer::*event)(Parameters...),
            std::type_identity_t<Parameters>... arguments) const {
    for (Observer* observer : observers) (observer->*event)(arguments...);
  }

  void charge(Block& block, std::uint64_t more) {
    block.surcharge += more;
    surcharge += more;
  }

  // A cooperative launch has all its blocks running, and nearly all their warps waiting. So where
  // memory is short, those are packed until they are next used.
  void pack_waiting_warps(Block& block);
  void unpack(Warp& warp);

  // Makes the registers and local memory of `context`, all unwritten.
  void open_frame(Warp& warp, std::uint32_t context, const Actors& by);

  // Tells the observers of each lane in which the low `bits` bits are not all written.
  void require_written(const Frame& frame, Ref ref, unsigned bits, const Actors& by,
                       UnwrittenUse::As as) const;

  // Where the block's threads are, lowest first.
  [[nodiscard]] std::vector<Party> parties(const Block& block) const;

  [[nodiscard]] Ending with_totals(Ending ending) const;
};

[[noreturn]] void end_launch(Ending::Kind kind, const Actors& by, std::string detail = {});

}  // namespace clinic::sim::machine
