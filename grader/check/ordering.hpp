// Which accesses are ordered before which: by the program, a barrier, `__syncwarp`, a gate, a wait
// for a copy, or a fence and then a chain of atomics. Each block has one clock, which ticks at
// every such event.
#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <unordered_map>
#include <vector>

#include "check/view.hpp"
#include "sim/events.hpp"

namespace clinic::check {

// Some lanes of a warp, at a time of their block.
struct Stamp {
  std::uint32_t block = 0;
  std::uint32_t time = 0;
  sim::Mask lanes = 0;
  std::uint8_t warp = 0;

  // A landed copy is no access of its threads' own: even they follow it only after a wait. So it
  // has a warp that no block has, and its serial for a time that no barrier reaches.
  static constexpr std::uint8_t kCopyWarp = 32;
  static constexpr std::uint32_t kCopyTime = 1U << 31;
  [[nodiscard]] bool is_copy() const { return warp >= kCopyWarp; }
  [[nodiscard]] std::uint32_t serial() const { return time - kCopyTime; }
  [[nodiscard]] std::uint32_t rank(unsigned lane) const {
    return warp % kCopyWarp * sim::kWarpSize + lane;
  }
};

struct LanePair {
  unsigned earlier = 0;
  unsigned later = 0;
};

class Ordering {
 public:
  explicit Ordering(std::uint32_t block_threads) : block_threads_(block_threads) {}

  void meet_at(sim::Address grid_workspace) { grid_workspace_ = grid_workspace; }
  void block_started(sim::Resident resident);
  void barrier_passed(sim::Resident resident);
  void warp_synced(const sim::Actors& by);
  void fenced(const sim::Actors& by, sim::Scope scope);
  void atomic(const sim::Access& access);

  // These are in gates.cpp.
  void gate_reached(const sim::Actors& by, sim::Gate gate);
  void gate_opened(sim::Resident resident, sim::Gate gate);
  void gate_passed(const sim::Actors& by, sim::Gate gate);
  void copies_marked(const sim::CopyMark& mark);

  [[nodiscard]] Stamp stamp(const sim::Actors& by) const {
    return {by.resident.block, blocks_[by.resident.seat].now, by.lanes,
            static_cast<std::uint8_t>(by.warp)};
  }

  // Whether the two plainly need no closer look: a barrier lies between, or they are one thread.
  [[nodiscard]] bool plainly_ordered(const Stamp& earlier, const sim::Actors& later) const {
    if (earlier.block != later.resident.block) return false;
    if (earlier.time < blocks_[later.resident.seat].barrier_time) return true;
    return earlier.warp == later.warp && std::has_single_bit(earlier.lanes | later.lanes);
  }

  struct Answer {
    std::optional<LanePair> unordered;
    std::optional<LanePair> unfenced;  // ordered, but the later has no fence of its own
  };
  [[nodiscard]] Answer compare(const Stamp& earlier, const sim::Actors& later) const;

 private:
  using LaneTimes = std::array<std::uint32_t, sim::kWarpSize>;

  // What gates have taught a thread. For each thread of its block, this has the time before which
  // it follows that one's accesses, and beside it the serial before which it follows its copies.
  using Lesson = std::vector<std::uint32_t>;
  using Learnt = std::shared_ptr<const Lesson>;
  static bool teaches(const Learnt& learnt, const Stamp& earlier, unsigned lane) {
    if (!learnt) return false;
    const std::size_t place = std::size_t{2} * earlier.rank(lane);
    return earlier.is_copy() ? earlier.serial() < (*learnt)[place + 1]
                             : earlier.time < (*learnt)[place];
  }

  // What some lanes know of their own block: everything before these times.
  struct Moment {
    Stamp stamp;
    std::uint32_t barrier_time = 0;
    std::uint32_t warp_time = 0;
    std::shared_ptr<const LaneTimes> lane_times;  // only if it is of a single lane
    Learnt learnt;                                // only if it is of a single lane

    // Those of its lanes that follow any lane of `earlier`.
    [[nodiscard]] sim::Mask lanes_after(const Stamp& earlier) const;
  };
  struct Fence {
    Moment moment;
    sim::Scope scope;
    View view;
    sim::Address only_for = 0;  // a release is a fence for its own location alone
  };
  struct Publication {
    Moment moment;
    sim::Address address;
    std::uint32_t channel;
    std::uint32_t number;
  };
  // It outlives its block.
  struct History {
    std::vector<Fence> fences;
    std::vector<Publication> publications;
  };
  struct Channel {
    std::uint32_t id = 0;
    View view;

    // Of a barrier of cooperative groups: its word, and `view` as it was when it last opened, for
    // the whole grid or for each warp that has yet to see that.
    std::uint32_t word = 0;
    std::map<std::uint32_t, View> opened;
  };

  struct WarpClock {
    std::uint32_t time = 0;  // of the last `__syncwarp` of all its lanes
    std::array<std::shared_ptr<const LaneTimes>, sim::kWarpSize> lanes;
    bool partial = false;  // some of `lanes` are set
  };
  struct GateClock {
    Lesson arrived;
    View arrived_view;
    Learnt last_joined;  // to `arrived`; most who arrive have learnt the same
    Learnt opened;       // these two as they were when it last opened
    View opened_view;
    Learnt last_known;  // by one who passed since then, and what that became
    Learnt last_taught;
  };
  struct CopyWait {
    std::uint32_t before = 0;  // a serial
    std::uint32_t time = 0;
  };
  struct BlockClock {
    std::uint32_t now = 0;
    std::uint32_t barrier_time = 0;
    std::vector<WarpClock> warps;
    View view;                       // as of the last barrier
    std::vector<View> thread_views;  // none, or one a thread; an empty one stands for `view`
    std::vector<GateClock> gates;
    std::vector<Learnt> learnt;                     // these two since the last barrier:
    std::vector<std::vector<CopyWait>> copy_waits;  // none, or one a thread
  };

  enum class Order { none, unfenced, full };

  GateClock& clock_of(sim::Resident resident, sim::Gate gate);
  void share_lessons(const sim::Actors& by);
  [[nodiscard]] static Learnt both(const Learnt& a, const Learnt& b);
  [[nodiscard]] const Learnt& learnt_by(const sim::Actors& by, unsigned lane) const {
    static const Learnt nothing;
    const std::vector<Learnt>& learnt = blocks_[by.resident.seat].learnt;
    return learnt.empty() ? nothing : learnt[by.thread(lane).rank];
  }
  [[nodiscard]] Answer compare_copy(const Stamp& copy, const sim::Actors& later) const;
  void hear(const sim::Access& access, unsigned lane, Channel& channel);
  void note_opening(const sim::Access& access, unsigned lane, Channel& channel) const;
  [[nodiscard]] Moment moment(const sim::Actors& by, sim::Mask lanes) const;
  [[nodiscard]] const View& view_of(const sim::Actors& by, unsigned lane) const;
  void set_view(const sim::Actors& by, unsigned lane, View view);
  [[nodiscard]] Order published(const Stamp& earlier, const View& view, sim::Scope needed) const;

  std::uint32_t block_threads_;
  sim::Address grid_workspace_ = 0;
  std::vector<BlockClock> blocks_;                                      // by seat
  std::unordered_map<std::uint32_t, History> histories_;                // by block
  std::map<std::pair<sim::Address, std::uint32_t>, Channel> channels_;  // and block, if shared
  std::uint32_t publications_ = 0;
};

}  // namespace clinic::check
