// Barriers of a whole block.
#include "sim/machine/step.hpp"

namespace clinic::sim::machine {
namespace {

void tally(Machine& machine, Block& block) {
  std::uint64_t threads = 0;
  std::uint64_t ayes = 0;
  for (Warp& warp : block.warps) {
    for (const Group& group : warp.groups) {
      const Ref predicate = machine.contexts.instruction_at(group.position).in[0];
      const Frame frame = machine.frame(warp, group.position.context);
      machine.require_written(frame, predicate, 1, machine.actors(block, warp, group),
                              UnwrittenUse::As::branch);
      threads += std::popcount(group.lanes);
      ayes += std::popcount(truth_of(frame[predicate]) & group.lanes);
    }
  }
  for (Warp& warp : block.warps) {
    for (const Group& group : warp.groups) {
      const Instruction& barrier = machine.contexts.instruction_at(group.position);
      const Frame frame = machine.frame(warp, group.position.context);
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

}  // namespace

void release_barrier(Machine& machine, Block& block) {
  std::optional<Position> first;
  bool differ = false;
  for (const Warp& warp : block.warps) {
    for (const Group& group : warp.groups) {
      if (!first) first = group.position;
      differ |= group.position != *first;
    }
  }
  // Letting all of them go on keeps what follows from being reported as well.
  if (differ) machine.tell(&Observer::barriers_differ, machine.parties(block));
  if (differ || static_cast<Tally>(machine.contexts.instruction_at(*first).mode) != Tally::none) {
    tally(machine, block);
  }
  block.last_barrier = machine.contexts.line_at(*first);
  block.steps_at_barrier = block.steps;
  ++block.barriers;
  if (const Party exited = exited_from(block); exited.threads != 0) {
    machine.tell(&Observer::barrier_left_by, exited, block.last_barrier);
  }
  machine.tell(&Observer::barrier_passed, block.resident, block.last_barrier);
  for (Warp& warp : block.warps) {
    warp.diverged = false;
    for (Group& group : warp.groups) {
      group.state = ThreadState::running;
      ++group.position.pc;
    }
  }
}

}  // namespace clinic::sim::machine
