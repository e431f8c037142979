// Barriers that are objects in shared memory, as `cuda::barrier` is. A thread waits by testing one
// in a loop. Its first test is answered at once, so that a test whose answer is ignored does not
// pass for a wait. The next sleeps until the phase ends, so that no count depends on how long that
// took.
#include <algorithm>
#include <cstring>
#include <utility>

#include "sim/machine/step.hpp"

namespace clinic::sim::machine {
namespace {

constexpr std::uint32_t kMostArrivals = (1 << 20) - 1;

// What the object's bytes hold from its initialisation until something else is stored there.
constexpr std::uint64_t kLiveMbarrier = 0x7265'6972'7261'626d;

// A block is given up once its tests have failed this often and this long, with nothing changed.
// The steps are an eighth of a second by the kernel's clock, for a wait that has a time limit.
constexpr std::uint32_t kMostStalls = 32;
constexpr std::uint64_t kMostStalledSteps = 1 << 17;

// Those that wait for that gate, or else for any mbarrier, make their test again.
bool wake_tests(Block& block, std::optional<Gate> gate) {
  bool any = false;
  for (Warp& warp : block.warps) {
    for (Group& group : warp.groups) {
      if (group.mbarrier == 0 || group.mbarrier != gate.value_or(group.mbarrier)) continue;
      group.mbarrier = 0;
      group.state = ThreadState::running;
      warp.refused &= ~group.lanes;
      any = true;
    }
  }
  return any;
}

// One instruction, for those of its lanes that name one object.
class MbarrierUse {
 public:
  MbarrierUse(const WarpStep& step, Region& region, Address address)
      : step_(step), region_(region), offset_(address - region.start) {
    std::vector<Mbarrier>& all = step.block.pending.mbarriers;
    const std::size_t index = std::ranges::find(all, address, &Mbarrier::address) - all.begin();
    if (index == all.size()) all.push_back({address});
    barrier_ = &all[index];
    gate_ = kNumberedBarriers + index;
  }

  Mask carry_out(Position position) {
    if (act_ == MbarrierAct::init) {
      initialise();
      return 0;
    }
    if (std::memcmp(region_.data + offset_, &kLiveMbarrier, sizeof kLiveMbarrier) != 0) {
      fail(BadBarrier::Reason::uninitialised, first_lane(step_.by.lanes), 0);
    }
    // libcu++ lets one lane invalidate for those that it only knows to be in step with it.
    if (act_ == MbarrierAct::invalidate) {
      std::memset(region_.data + offset_, 0, sizeof kLiveMbarrier);
      return 0;
    }
    tell_access(Action::atomic_read);
    if (act_ == MbarrierAct::test) return test(position);
    if (act_ == MbarrierAct::track_copies || act_ == MbarrierAct::arrive_by_copies) tie_copies();
    if (act_ != MbarrierAct::track_copies) arrive();
    return 0;
  }

 private:
  [[nodiscard]] std::uint32_t value(unsigned lane) const {
    return step_.frame[step_.instruction.in[1]][lane];
  }

  [[noreturn]] void fail(BadBarrier::Reason reason, unsigned lane, std::uint32_t given) const {
    Actors by = step_.by;
    by.lanes = lane_bit(lane);
    fail_at_barrier(step_.machine, by,
                    {.reason = reason,
                     .count = barrier_->pending,
                     .given = given,
                     .object = barrier_->address});
  }

  void tell_access(Action action) const {
    Row offsets;
    offsets.fill(offset_);
    step_.machine.tell(
        &Observer::mbarrier_used,
        {step_.by, &region_, &offsets, 8, action, {&step_.frame[step_.instruction.in[1]]}});
  }

  void initialise() {
    const unsigned lane = first_lane(step_.by.lanes);
    const std::uint32_t count = value(lane);
    if (count == 0 || count > kMostArrivals) fail(BadBarrier::Reason::bad_count, lane, count);
    *barrier_ = {barrier_->address, count, count};
    std::memcpy(region_.data + offset_, &kLiveMbarrier, sizeof kLiveMbarrier);
    tell_access(Action::write);
  }

  void tie_copies() {
    CopyMark mark{CopyMark::Kind::tie, step_.by, {}, gate_};
    barrier_->tied.resize(step_.block.warps.size() * kWarpSize);
    for (const unsigned lane : Lanes(step_.by.lanes)) {
      barrier_->tied[step_.by.thread(lane).rank] = mark.before[lane] = step_.block.pending.serial;
    }
    step_.machine.tell(&Observer::copies_marked, mark);
  }

  // The copies' own arrival says nothing of their thread's other accesses.
  void arrive() {
    Actors arrived = step_.by;
    arrived.lanes = 0;
    const auto tell_arrivals = [&] {
      if (arrived.lanes != 0 && act_ != MbarrierAct::arrive_by_copies) {
        step_.machine.tell(&Observer::gate_reached, arrived, gate_);
      }
      arrived.lanes = 0;
    };
    ++step_.machine.changes;
    step_.warp.refused &= ~step_.by.lanes;
    for (const unsigned lane : Lanes(step_.by.lanes)) {
      const std::uint32_t count = value(lane);
      if (count > barrier_->pending ||
          (count == barrier_->pending && step_.instruction.never_completes)) {
        fail(BadBarrier::Reason::over_arrival, lane, count);
      }
      if (const std::uint32_t out = step_.instruction.out[0]; out != 0) {
        step_.frame.set(out, lane_bit(lane),
                        std::uint64_t{barrier_->parity} << 32 | barrier_->pending);
      }
      if (act_ == MbarrierAct::drop) barrier_->expected -= count;
      arrived.lanes |= lane_bit(lane);
      if ((barrier_->pending -= count) != 0) continue;
      tell_arrivals();
      end_phase();
    }
    tell_arrivals();
  }

  void end_phase() {
    barrier_->pending = barrier_->expected;
    barrier_->parity ^= 1;
    barrier_->due = barrier_->tied;
    step_.machine.tell(&Observer::gate_opened, step_.by.resident, gate_, step_.by.line);
    wake_tests(step_.block, gate_);
  }

  Mask test(Position position) {
    Actors passed = step_.by;
    for (const unsigned lane : Lanes(step_.by.lanes)) {
      if (value(lane) == barrier_->parity) passed.lanes &= ~lane_bit(lane);
    }
    const Mask failed = step_.by.lanes & ~passed.lanes;
    const Mask waiting = failed & step_.warp.refused;
    step_.warp.refused = (step_.warp.refused | failed) & ~passed.lanes;
    step_.frame.set(step_.instruction.out[0], failed & ~waiting, 0);
    step_.frame.set(step_.instruction.out[0], passed.lanes, 1);
    if (waiting != 0) {
      step_.warp.groups.push_back({.position = position,
                                   .lanes = waiting,
                                   .state = ThreadState::at_barrier,
                                   .mbarrier = gate_});
    }
    if (passed.lanes == 0) return waiting;
    if (!barrier_->due.empty()) land_copies(step_, std::exchange(barrier_->due, {}));
    step_.machine.tell(&Observer::gate_passed, passed, gate_);
    return waiting;
  }

  const WarpStep& step_;
  MbarrierAct act_ = static_cast<MbarrierAct>(step_.instruction.mode);
  Region& region_;
  std::uint64_t offset_;
  Mbarrier* barrier_ = nullptr;
  Gate gate_ = 0;
};

[[noreturn]] void give_up_tests(Machine& machine, const Block& block, const Warp& warp,
                                const Group& group) {
  const Mbarrier& barrier = block.pending.mbarriers[group.mbarrier - kNumberedBarriers];
  fail_at_barrier(machine, machine.actors(block, warp, group),
                  {.count = std::max(barrier.expected, barrier.pending),
                   .given = barrier.expected - std::min(barrier.expected, barrier.pending),
                   .object = barrier.address,
                   .parties = machine.parties(block)});
}

}  // namespace

Mask use_mbarrier(const WarpStep& step, Position position) {
  const auto& in = step.instruction.in;
  step.machine.require_written(step.frame, in[0], 64, step.by, UnwrittenUse::As::address);
  step.machine.require_written(step.frame, in[1], 32, step.by, UnwrittenUse::As::branch);
  const Row& addresses = step.frame[in[0]];
  Mask waiting = 0;
  for (Mask rest = step.by.lanes; rest != 0;) {
    const Address address = addresses[first_lane(rest)];
    WarpStep alike = step;
    alike.by.lanes = 0;
    for (const unsigned lane : Lanes(rest)) {
      if (addresses[lane] == address) alike.by.lanes |= lane_bit(lane);
    }
    if (!is_shared(address)) {
      end_launch(Ending::Kind::trapped, alike.by, "an mbarrier that is not in shared memory");
    }
    Region* region = region_for(step, first_lane(rest), address, 8, Action::atomic_write);
    if (region == nullptr) end_launch(Ending::Kind::faulted, alike.by);
    rest &= ~alike.by.lanes;
    waiting |= MbarrierUse(alike, *region, address).carry_out(position);
  }
  return waiting;
}

bool fail_mbarrier_tests(Machine& machine, Block& block, bool is_stalled) {
  Pending& pending = block.pending;
  if (std::exchange(pending.stalled_changes, machine.changes) != machine.changes)
    pending.stalls = 0;
  for (const Warp& warp : block.warps) {
    const auto group = std::ranges::find_if(warp.groups, &Group::mbarrier);
    if (!is_stalled || group == warp.groups.end()) continue;
    if (pending.stalls++ == 0) pending.stalled_steps = block.steps;
    if (pending.stalls > kMostStalls && block.steps - pending.stalled_steps > kMostStalledSteps) {
      give_up_tests(machine, block, warp, *group);
    }
    break;
  }
  return wake_tests(block, std::nullopt);
}

}  // namespace clinic::sim::machine
