// How the lanes of a `*_sync` call meet. Since sm_70 they may do so from different places in the
// code, if the call and the mask are the same. A lane that has exited counts as arriving.
#include <algorithm>
#include <span>

#include "sim/machine/exchange.hpp"
#include "sim/machine/step.hpp"

namespace clinic::sim::machine {
namespace {

struct Meeting {
  Machine& machine;
  Block& block;
  Warp& warp;
  std::span<const Group> groups;

  [[nodiscard]] const Instruction& instruction(const Group& group) const {
    return machine.contexts.instruction_at(group.position);
  }
  [[nodiscard]] Frame frame(const Group& group) const {
    return machine.frame(warp, group.position.context);
  }
};

// `details` is filled only for the lanes that turn out to be unwritten.
Offers gather(const Meeting& meeting, std::vector<Unwritten>& details) {
  Offers offers;
  for (const Group& group : meeting.groups) {
    const Instruction& instruction = meeting.instruction(group);
    const Frame frame = meeting.frame(group);
    const Row& values = frame[instruction.in[1]];
    const Row& selectors = frame[instruction.in[2]];
    const Row& bounds = frame[instruction.in[3]];
    offers.lanes |= group.lanes;
    for (const unsigned lane : Lanes(group.lanes)) {
      offers.values[lane] = values[lane];
      offers.selectors[lane] = selectors[lane];
      offers.bounds[lane] = bounds[lane];
    }
    const auto mode = static_cast<Collective>(instruction.mode);
    const bool votes = mode >= Collective::vote_all && mode <= Collective::ballot;
    for (const unsigned lane : Lanes(frame.unwritten(instruction.in[1]) & group.lanes)) {
      details.resize(kWarpSize);
      details[lane] = frame.detail(instruction.in[1], lane, votes ? 1 : 8 * instruction.size,
                                   meeting.machine.actors(meeting.block, meeting.warp, group));
      if (details[lane].bits != 0) offers.unwritten |= lane_bit(lane);
    }
  }
  return offers;
}

void hold(const Meeting& meeting) {
  const auto mode = static_cast<Collective>(meeting.instruction(meeting.groups[0]).mode);
  if ((meeting.groups[0].named & meeting.warp.live) == meeting.warp.live) {
    meeting.warp.diverged = false;
  }
  if (mode == Collective::whole_warp) return;
  if (mode == Collective::sync) {
    Actors by = meeting.machine.actors(meeting.block, meeting.warp, meeting.groups[0]);
    by.lanes = meeting.groups[0].named;
    meeting.machine.tell(&Observer::warp_synced, by);
    return;
  }
  std::vector<Unwritten> details;
  const Offers offers = gather(meeting, details);
  for (const Group& group : meeting.groups) {
    const Instruction& instruction = meeting.instruction(group);
    const Frame frame = meeting.frame(group);
    const auto [first, second] = instruction.out;
    frame.mark_written(first, group.lanes);
    frame.mark_written(second, group.lanes);
    Share share;
    for (const unsigned lane : Lanes(group.lanes)) {
      if (differs_by_lane(mode) || lane == first_lane(group.lanes)) {
        share = share_of(instruction, offers, lane);
      }
      frame.row(first)[lane] = share.value;
      frame.row(second)[lane] = share.predicate ? 1 : 0;
      if (!has_lane(offers.lanes, share.source)) {
        const Actors by = meeting.machine.actors(meeting.block, meeting.warp, group);
        frame.set_detail(
            first, lane,
            {low_bits(32), {Origin::Kind::absent_lane, by.line, by.thread(lane), share.source}});
      } else if (has_lane(offers.unwritten, share.source)) {
        const Unwritten& source = details[share.source];
        frame.set_detail(first, lane,
                         share.moved ? source : Unwritten{share.spoiled_bits, source.origin});
        if (second != 0 && !share.moved) frame.set_detail(second, lane, {1, source.origin});
      }
    }
  }
}

std::string_view name_of(Collective mode) {
  if (mode == Collective::sync) return "__syncwarp";
  if (mode <= Collective::shuffle_index) return "shuffle";
  if (mode <= Collective::ballot) return "vote";
  return mode == Collective::reduce ? "warp reduction" : "match";
}

// Lanes that wait in a collective while no thread of the block can run will wait for ever.
[[noreturn]] void report_deadlock(Machine& machine, const Block& block, const Warp& warp,
                                  const Group& waiting) {
  const Actors by = machine.actors(block, warp, waiting);
  const auto mode = static_cast<Collective>(machine.contexts.instruction_at(waiting.position).mode);
  if (mode == Collective::whole_warp) report_partial_warp(machine, by);
  BadMask bad{name_of(mode), by.thread(first_lane(by.lanes)), by.line, waiting.named};
  for (const Group& other : warp.groups) {
    const Mask lanes = other.lanes & waiting.named;
    if (lanes == 0 || (other.position == waiting.position && other.named == waiting.named))
      continue;
    bad.absent = {.state = other.state,
                  .line = machine.contexts.line_at(other.position),
                  .first = by.thread(first_lane(lanes)),
                  .last_rank = by.thread(std::bit_width(lanes) - 1).rank,
                  .threads = static_cast<std::uint32_t>(std::popcount(lanes))};
    bad.absent.lanes.at(by.warp) = lanes;
    break;
  }
  machine.tell(&Observer::mask_failed, bad);
  end_launch(Ending::Kind::faulted, by);
}

}  // namespace

Mask arrive_at_collective(const WarpStep& step, Position position) {
  const Instruction& instruction = step.instruction;
  for (const Ref ref : {instruction.in[0], instruction.in[2], instruction.in[3]}) {
    step.machine.require_written(step.frame, ref, 32, step.by, UnwrittenUse::As::address);
  }
  const Row masks = step.frame[instruction.in[0]];
  Mask waiting = 0;
  for (Mask rest = step.by.lanes; rest != 0;) {
    const auto mask = static_cast<Mask>(masks[first_lane(rest)]);
    Group group{position, 0, ThreadState::at_warp_sync, mask & step.warp.present};
    for (const unsigned lane : Lanes(rest)) {
      if ((masks[lane] & step.warp.present) == group.named) group.lanes |= lane_bit(lane);
    }
    if (const Mask unnamed = group.lanes & ~mask; unnamed != 0) {
      step.machine.tell(&Observer::mask_failed,
                        {name_of(static_cast<Collective>(instruction.mode)),
                         step.by.thread(first_lane(unnamed)), step.by.line, mask});
      end_launch(Ending::Kind::faulted, step.by);
    }
    rest &= ~group.lanes;
    if ((group.named & step.warp.live) == group.lanes) {
      hold({step.machine, step.block, step.warp, {&group, 1}});
    } else {
      step.warp.groups.push_back(group);
      waiting |= group.lanes;
    }
  }
  return waiting;
}

void release_collectives(Machine& machine, Block& block, Warp& warp) {
  for (const Group& candidate : warp.groups) {
    if (candidate.state != ThreadState::at_warp_sync) continue;
    const Instruction& wanted = machine.contexts.instruction_at(candidate.position);
    std::vector<Group> met;
    Mask arrived = 0;
    for (const Group& group : warp.groups) {
      const Instruction& instruction = machine.contexts.instruction_at(group.position);
      if (group.state == ThreadState::at_warp_sync && group.named == candidate.named &&
          instruction.mode == wanted.mode && instruction.size == wanted.size) {
        met.push_back(group);
        arrived |= group.lanes;
      }
    }
    if (arrived != (candidate.named & warp.live)) continue;
    hold({machine, block, warp, met});
    for (Group& group : warp.groups) {
      if ((group.lanes & arrived) == 0) continue;
      group.state = ThreadState::running;
      ++group.position.pc;
    }
  }
}

void require_no_collective(Machine& machine, const Block& block) {
  for (const Warp& warp : block.warps) {
    const auto waiting = std::ranges::find(warp.groups, ThreadState::at_warp_sync, &Group::state);
    if (waiting != warp.groups.end()) report_deadlock(machine, block, warp, *waiting);
  }
}

}  // namespace clinic::sim::machine
