// A block's numbered barriers. Each is for all its running threads, or for a count of them. A warp
// arrives once all its running lanes have, and then counts as 32 threads.
#include <algorithm>
#include <bit>
#include <optional>
#include <utility>

#include "sim/machine/step.hpp"

namespace clinic::sim::machine {
namespace {

void tally(Machine& machine, Block& block, Mask warps) {
  std::uint64_t threads = 0;
  std::uint64_t ayes = 0;
  for (const unsigned index : Lanes(warps)) {
    Warp& warp = block.warps[index];
    for (const Group& group : warp.groups) {
      const Ref predicate = machine.contexts.instruction_at(group.position).in[0];
      const Frame frame = machine.frame(warp, group.position.context);
      machine.require_written(frame, predicate, 1, machine.actors(block, warp, group),
                              UnwrittenUse::As::branch);
      threads += std::popcount(group.lanes);
      ayes += std::popcount(truth_of(frame[predicate]) & group.lanes);
    }
  }
  for (const unsigned index : Lanes(warps)) {
    Warp& warp = block.warps[index];
    for (const Group& group : warp.groups) {
      const Instruction& barrier = machine.contexts.instruction_at(group.position);
      const Frame frame = machine.frame(warp, group.position.context);
      if (static_cast<Tally>(barrier.mode) == Tally::none) continue;
      std::uint64_t result = ayes;
      if (static_cast<Tally>(barrier.mode) == Tally::all) result = ayes == threads ? 1 : 0;
      if (static_cast<Tally>(barrier.mode) == Tally::any) result = ayes != 0 ? 1 : 0;
      frame.set(barrier.out[0], group.lanes, result);
    }
  }
}

Party exited_from(const Block& block) {
  Party exited{.first = {block.resident.block}};
  for (const Warp& warp : block.warps) {
    const Mask lanes = warp.present & ~warp.live;
    if (lanes == 0) continue;
    if (exited.threads == 0) exited.first.rank = warp.index * kWarpSize + first_lane(lanes);
    exited.last_rank = warp.index * kWarpSize + std::bit_width(lanes) - 1;
    exited.threads += std::popcount(lanes);
  }
  return exited;
}

struct BarrierName {
  std::uint32_t number = 0;
  std::uint32_t count = 0;  // 0 is all

  bool operator==(const BarrierName&) const = default;
};

[[noreturn]] void fail_in_warp(Machine& machine, const Block& block, const Warp& warp,
                               BadBarrier bad) {
  bad.parties = machine.parties(block);
  fail_at_barrier(machine, machine.actors(block, warp, warp.groups.front()), std::move(bad));
}

// None unless all the warp's running lanes wait at one barrier.
std::optional<BarrierName> barrier_of(Machine& machine, const Block& block, Warp& warp) {
  std::optional<BarrierName> name;
  for (const Group& group : warp.groups) {
    if (group.state != ThreadState::at_barrier || group.mbarrier != 0) return std::nullopt;
    const Instruction& barrier = machine.contexts.instruction_at(group.position);
    const Frame frame = machine.frame(warp, group.position.context);
    const auto& [predicate, number, count, unused] = barrier.in;
    for (const unsigned lane : Lanes(number.row == 0 && count.row == 0 ? 1 : group.lanes)) {
      const BarrierName own{static_cast<std::uint32_t>(frame[number][lane]),
                            static_cast<std::uint32_t>(frame[count][lane])};
      if (own.number >= kNumberedBarriers || own.count % kWarpSize != 0 ||
          (barrier.only_arrives && own.count == 0)) {
        using enum BadBarrier::Reason;
        fail_at_barrier(machine, machine.actors(block, warp, group),
                        {.reason = own.number >= kNumberedBarriers ? bad_number : bad_count,
                         .number = own.number,
                         .given = own.count});
      }
      if (name.value_or(own) != own) return std::nullopt;
      name = own;
    }
  }
  return name;
}

const Instruction& barrier_at(const Machine& machine, const Warp& warp) {
  return machine.contexts.instruction_at(warp.groups.front().position);
}

// Only the unaligned form may be reached at different places.
bool are_out_of_step(const Machine& machine, const Block& block, Mask warps) {
  const Position first = block.warps[first_lane(warps)].groups.front().position;
  bool differ = false;
  bool is_aligned = false;
  for (const unsigned index : Lanes(warps)) {
    for (const Group& group : block.warps[index].groups) {
      differ |= group.position != first;
      is_aligned |= machine.contexts.instruction_at(group.position).is_aligned;
    }
  }
  return differ && is_aligned;
}

void let_past(Machine& machine, Block& block, Mask warps) {
  bool tallies = false;
  for (const unsigned index : Lanes(warps)) {
    for (const Group& group : block.warps[index].groups) {
      tallies |=
          static_cast<Tally>(machine.contexts.instruction_at(group.position).mode) != Tally::none;
    }
  }
  if (tallies) tally(machine, block, warps);
  for (const unsigned index : Lanes(warps)) {
    block.warps[index].diverged = false;
    for (Group& group : block.warps[index].groups) {
      group.state = ThreadState::running;
      ++group.position.pc;
    }
  }
}

void pass_together(Machine& machine, Block& block, Mask warps) {
  block.last_barrier =
      machine.contexts.line_at(block.warps[first_lane(warps)].groups.front().position);
  block.steps_at_barrier = block.steps;
  ++block.barriers;
  if (const Party exited = exited_from(block); exited.threads != 0) {
    machine.tell(&Observer::barrier_left_by, exited, block.last_barrier);
  }
  machine.tell(&Observer::barrier_passed, block.resident, block.last_barrier);
  let_past(machine, block, warps);
}

// The warps that are at one number now.
struct Attendance {
  Mask warps = 0;
  Mask passing = 0;  // those of them that only arrive
  std::uint32_t count = 0;
};

// It reads no registers, which may be packed.
bool may_count(const Machine& machine, const Block& block) {
  const auto gives_count = [&](const Group& group) {
    return machine.contexts.instruction_at(group.position).counts_threads();
  };
  return std::ranges::any_of(block.pending.early, &EarlyArrivals::warps) ||
         std::ranges::any_of(block.warps, [&](const Warp& warp) {
           return std::ranges::any_of(warp.groups, gives_count);
         });
}

// True if any of the warps goes on.
bool attend(Machine& machine, Block& block, Gate gate, const Attendance& here) {
  EarlyArrivals& early = block.pending.early.at(gate);
  const std::uint32_t come = kWarpSize * (std::popcount(early.warps) + std::popcount(here.warps));
  if (come > here.count || (early.warps & here.warps) != 0) {
    fail_in_warp(machine, block, block.warps[first_lane(here.warps)],
                 {.reason = BadBarrier::Reason::too_many,
                  .number = gate,
                  .count = here.count,
                  .given = come});
  }
  const bool completes = come == here.count;
  const Mask moving = completes ? here.warps : here.passing;
  if (std::ranges::any_of(block.warps, [&](const Warp& warp) {
        return has_lane(moving, warp.index) &&
               are_out_of_step(machine, block, lane_bit(warp.index));
      })) {
    machine.tell(&Observer::barriers_differ, machine.parties(block));
  }
  early = completes ? EarlyArrivals{} : EarlyArrivals{early.warps | moving, here.count};
  if ((moving & ~here.passing) == low_bits(block.warps.size())) {
    pass_together(machine, block, moving);
    return true;
  }
  const auto whole = [&](unsigned index) {
    Actors by = machine.actors(block, block.warps[index], block.warps[index].groups.front());
    by.lanes = block.warps[index].present;
    return by;
  };
  for (const unsigned index : Lanes(moving))
    machine.tell(&Observer::gate_reached, whole(index), gate);
  if (completes)
    machine.tell(&Observer::gate_opened, block.resident, gate, whole(first_lane(moving)).line);
  for (const unsigned index : Lanes(moving & ~here.passing)) {
    machine.tell(&Observer::gate_passed, whole(index), gate);
  }
  let_past(machine, block, moving);
  return moving != 0;
}

[[noreturn]] void fail_for_too_few(Machine& machine, Block& block, const Warp& waiting,
                                   BarrierName name) {
  std::uint32_t warps = std::popcount(block.pending.early.at(name.number).warps);
  for (Warp& warp : block.warps) {
    const auto other = barrier_of(machine, block, warp);
    warps += other && other->number == name.number ? 1 : 0;
  }
  fail_in_warp(machine, block, waiting,
               {.number = name.number, .count = name.count, .given = warps * kWarpSize});
}

}  // namespace

void fail_at_barrier(Machine& machine, const Actors& by, BadBarrier bad) {
  bad.thread = by.thread(first_lane(by.lanes));
  bad.line = by.line;
  machine.tell(&Observer::barrier_failed, bad);
  end_launch(Ending::Kind::faulted, by);
}

// A warp that gives no count waits for all, and joins those that count the whole block.
bool release_counted_barriers(Machine& machine, Block& block) {
  if (!may_count(machine, block)) return false;
  std::array<Attendance, kNumberedBarriers> barriers;
  std::array<Mask, kNumberedBarriers> for_all{};
  bool moved = false;
  for (Warp& warp : block.warps) {
    const auto name = barrier_of(machine, block, warp);
    if (!name) continue;
    const Mask self = lane_bit(warp.index);
    const Mask passing = barrier_at(machine, warp).only_arrives ? self : 0;
    Attendance& here = barriers.at(name->number);
    const std::uint32_t agreed = std::max(here.count, block.pending.early.at(name->number).count);
    if (name->count == 0) {
      for_all.at(name->number) |= self;
    } else if (agreed != 0 && agreed != name->count) {
      fail_in_warp(machine, block, warp,
                   {.reason = BadBarrier::Reason::counts_differ,
                    .number = name->number,
                    .count = name->count,
                    .given = agreed});
    } else if (name->count == kWarpSize) {
      moved |= attend(machine, block, name->number, {self, passing, kWarpSize});
    } else {
      here = {here.warps | self, here.passing | passing, name->count};
    }
  }
  for (Gate gate = 0; gate < kNumberedBarriers; ++gate) {
    Attendance& here = barriers.at(gate);
    here.count = std::max(here.count, block.pending.early.at(gate).count);
    if (here.count == block.warps.size() * kWarpSize) here.warps |= for_all.at(gate);
    if (here.warps != 0) moved |= attend(machine, block, gate, here);
  }
  return moved;
}

void release_barrier(Machine& machine, Block& block) {
  std::optional<BarrierName> first;
  Mask warps = 0;
  const Warp* odd = nullptr;
  for (Warp& warp : block.warps) {
    if (warp.live == 0) continue;
    const auto name = barrier_of(machine, block, warp);
    if (name && name->count != 0) fail_for_too_few(machine, block, warp, *name);
    if (!first) first = name;
    if (odd == nullptr && (!name || name != first)) odd = &warp;
    warps |= lane_bit(warp.index);
  }
  if (odd != nullptr) fail_in_warp(machine, block, *odd, {BadBarrier::Reason::numbers_differ});
  // Letting all of them go on keeps what follows from being reported as well.
  if (are_out_of_step(machine, block, warps)) {
    machine.tell(&Observer::barriers_differ, machine.parties(block));
  }
  pass_together(machine, block, warps);
}

}  // namespace clinic::sim::machine
