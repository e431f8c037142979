// The ordering's part for barriers that only some of a block's threads share, and for the waits on
// asynchronous copies. It is a vector clock, which all the threads that pass a gate have in common.
#include <algorithm>
#include <utility>

#include "check/ordering.hpp"

namespace clinic::check {
namespace {

void raise_to(std::uint32_t& entry, std::uint32_t least) { entry = std::max(entry, least); }

void raise_all(std::vector<std::uint32_t>& entries, const std::vector<std::uint32_t>& least) {
  for (std::size_t i = 0; i < entries.size(); ++i) raise_to(entries[i], least[i]);
}

}  // namespace

Ordering::GateClock& Ordering::clock_of(sim::Resident resident, sim::Gate gate) {
  BlockClock& block = blocks_[resident.seat];
  if (block.gates.size() <= gate) block.gates.resize(gate + 1);
  block.gates[gate].arrived.resize(block.warps.size() * sim::kWarpSize * 2);
  return block.gates[gate];
}

Ordering::Learnt Ordering::both(const Learnt& a, const Learnt& b) {
  if (!a || !b || a == b) return a ? a : b;
  Lesson lesson = *a;
  raise_all(lesson, *b);
  return lesson == *b ? b : lesson == *a ? a : std::make_shared<const Lesson>(std::move(lesson));
}

void Ordering::gate_reached(const sim::Actors& by, sim::Gate gate) {
  BlockClock& block = blocks_[by.resident.seat];
  const WarpClock& warp = block.warps[by.warp];
  GateClock& clock = clock_of(by.resident, gate);
  ++block.now;
  for (const unsigned lane : sim::Lanes(by.lanes)) {
    const Learnt& learnt = learnt_by(by, lane);
    if (learnt && learnt != clock.last_joined)
      raise_all(clock.arrived, *(clock.last_joined = learnt));
    if (!view_of(by, lane).empty())
      clock.arrived_view = clock.arrived_view.joined(view_of(by, lane));
  }
  const LaneTimes* last = nullptr;
  std::array<std::uint32_t, sim::kWarpSize> times{};
  for (const unsigned lane : sim::Lanes(by.lanes)) {
    times[lane] = block.now;
    const LaneTimes* known = warp.lanes[lane].get();
    if (known == nullptr || std::exchange(last, known) == known) continue;
    for (unsigned i = 0; i < sim::kWarpSize; ++i) raise_to(times[i], (*known)[i]);
  }
  for (unsigned lane = 0; lane < sim::kWarpSize; ++lane) {
    raise_to(clock.arrived[std::size_t{2} * by.thread(lane).rank],
             std::max(times[lane], warp.time));
  }
}

// An mbarrier's phases follow each other, but each use of a numbered barrier stands alone.
void Ordering::gate_opened(sim::Resident resident, sim::Gate gate) {
  GateClock& clock = clock_of(resident, gate);
  clock.opened = std::make_shared<const Lesson>(clock.arrived);
  clock.opened_view = clock.arrived_view;
  clock.last_known = nullptr;
  clock.last_taught = clock.opened;
  if (gate >= sim::kNumberedBarriers) return;
  clock.arrived.clear();
  clock.arrived_view = {};
  clock.last_joined = nullptr;
}

void Ordering::gate_passed(const sim::Actors& by, sim::Gate gate) {
  BlockClock& block = blocks_[by.resident.seat];
  GateClock& clock = clock_of(by.resident, gate);
  block.learnt.resize(block_threads_);
  for (const unsigned lane : sim::Lanes(by.lanes)) {
    Learnt& learnt = block.learnt[by.thread(lane).rank];
    if (learnt != clock.last_known)
      clock.last_taught = both(clock.last_known = learnt, clock.opened);
    learnt = clock.last_taught;
    if (!clock.opened_view.empty()) set_view(by, lane, view_of(by, lane).joined(clock.opened_view));
  }
  ++block.now;
}

void Ordering::share_lessons(const sim::Actors& by) {
  Learnt all;
  Learnt last;
  for (const unsigned lane : sim::Lanes(by.lanes)) {
    if (learnt_by(by, lane) != last) all = both(all, last = learnt_by(by, lane));
  }
  for (const unsigned lane : sim::Lanes(by.lanes)) {
    blocks_[by.resident.seat].learnt[by.thread(lane).rank] = all;
  }
}

void Ordering::copies_marked(const sim::CopyMark& mark) {
  if (mark.kind == sim::CopyMark::Kind::commit) return;
  BlockClock& block = blocks_[mark.by.resident.seat];
  block.copy_waits.resize(block_threads_);
  for (const unsigned lane : sim::Lanes(mark.by.lanes)) {
    const std::size_t rank = mark.by.thread(lane).rank;
    std::vector<CopyWait>& waits = block.copy_waits[rank];
    if (mark.kind == sim::CopyMark::Kind::tie) {
      raise_to(clock_of(mark.by.resident, mark.gate).arrived[2 * rank + 1], mark.before[lane]);
    } else if (waits.empty() || waits.back().before < mark.before[lane]) {
      waits.push_back({mark.before[lane], block.now});
    }
  }
}

// An access follows a copy if it follows its thread's wait for it, or a gate that it was tied to.
Ordering::Answer Ordering::compare_copy(const Stamp& copy, const sim::Actors& later) const {
  const auto& all_waits = blocks_[later.resident.seat].copy_waits;
  for (const unsigned first : sim::Lanes(copy.lanes)) {
    Stamp lane{copy.block, copy.time, sim::lane_bit(first), copy.warp};
    std::optional<Stamp> wait;
    if (!all_waits.empty()) {
      const std::vector<CopyWait>& waits = all_waits[copy.rank(first)];
      const auto found = std::ranges::upper_bound(waits, copy.serial(), {}, &CopyWait::before);
      const auto warp = static_cast<std::uint8_t>(copy.warp - Stamp::kCopyWarp);
      if (found != waits.end()) wait = {copy.block, found->time, lane.lanes, warp};
    }
    for (const unsigned second : sim::Lanes(later.lanes)) {
      if (teaches(learnt_by(later, second), copy, first)) continue;
      if (wait && !compare(*wait, {later.resident, later.warp, sim::lane_bit(second)}).unordered)
        continue;
      const View& view = view_of(later, second);
      if (view.empty() || published(lane, view, sim::Scope::block) == Order::none) {
        return {.unordered = LanePair{first, second}};
      }
    }
  }
  return {};
}

}  // namespace clinic::check
