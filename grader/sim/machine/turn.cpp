// One warp's turn. Of its groups, the one that is earliest in the code runs, so lanes that took
// different branches join again where the branches meet. A group that only polls lets the others
// by.
#include <algorithm>
#include <utility>

#include "sim/machine/step.hpp"

namespace clinic::sim::machine {
namespace {

constexpr std::uint64_t kTurnSteps = 2048;
constexpr std::uint64_t kFollowedTurnSteps = 96;

// In one of this many turns every group runs, in case the earliest waits for a later one unawares.
constexpr std::uint32_t kFairTurns = 16;
constexpr std::uint32_t kFollowedFairTurns = 1
                                             << 16;  // Such a turn splits a warp, as no GPU would.

// After so many a warp runs undisturbed, so that a loop which only polls is still seen to wait.
constexpr std::uint32_t kMostInterruptions = 8;

// For `runs_ahead`. Each further group costs as much as a whole warp.
constexpr std::size_t kMostGroupsAhead = 3;

// Roughly in proportion to the host's time, so that every kind of endless loop ends as soon.
std::uint64_t surcharge_of(const WarpStep& step) {
  const std::uint64_t lanes = std::popcount(step.by.lanes);
  switch (step.instruction.op) {
    case Op::load:
    case Op::store:
    case Op::collective: return step.instruction.releases ? 8 * lanes : lanes / 4;
    case Op::atomic: return step.machine.program.code().has_fence ? 4 * lanes : lanes / 2;
    case Op::fence: return 8 * lanes;
    case Op::copy: return 8 + lanes;
    case Op::mbarrier: return lanes / 2;
    default: return 0;
  }
}

class Turn {
 public:
  Turn(Machine& machine, Block& block, Warp& warp)
      : machine_(machine), block_(block), warp_(warp) {}

  TurnEnd take() {
    const bool fair = ++warp_.turns % (follower_ != nullptr ? kFollowedFairTurns : kFairTurns) == 0;
    for (Group& group : warp_.groups) group.yielded = false;
    for (unsigned slices = 0; pick();) {
      run();
      const bool out_of_time = machine_.steps >= end_;
      group_.yielded |= out_of_time;
      if (group_.lanes != 0) warp_.groups.push_back(group_);
      if (result_ == TurnEnd::interrupted) break;
      if (!out_of_time) continue;
      if (!fair || ++slices > kWarpSize) return TurnEnd::working;
      result_ = TurnEnd::working;
      end_ = machine_.steps + length_;
    }
    return result_;
  }

 private:
  static bool is_ready(const Group& group) {
    return group.state == ThreadState::running && !group.yielded;
  }

  // Takes the earliest group out of the warp, with any others that are at the same place.
  bool pick() {
    auto& groups = warp_.groups;
    const Group* best = nullptr;
    for (const Group& group : groups) {
      if (!is_ready(group)) continue;
      if (best == nullptr ||
          machine_.contexts.is_before(group.position, best->position) != machine_.runs_ahead) {
        best = &group;
      }
    }
    if (best == nullptr) return false;
    group_ = *best;
    meeting_pc_ = ~std::uint32_t{0};
    alone_ = true;
    std::erase_if(groups, [this](const Group& group) {
      if (!is_ready(group)) return false;
      if (group.position == group_.position) {
        group_.lanes |= group.lanes;
        return true;
      }
      alone_ = false;
      if (group.position.context == group_.position.context && !machine_.runs_ahead) {
        meeting_pc_ = std::min(meeting_pc_, group.position.pc);
      }
      return false;
    });
    return true;
  }

  // Until the group meets another, splits, waits, yields or ends.
  void run() {
    const std::uint64_t start = machine_.steps;
    const Actors by{block_.resident, warp_.index, group_.lanes};
    const std::uint64_t printing = machine_.printing_steps;
    while (run_in_context() && alone_ && machine_.steps < end_) {
    }
    const std::uint64_t steps = machine_.steps - start - (machine_.printing_steps - printing);
    block_.steps += steps;
    if (machine_.tells_work) machine_.tell(&Observer::worked, by, steps);
  }

  // True if it stopped only to call or return.
  bool run_in_context() {
    const Context& context = machine_.contexts[group_.position.context];
    const Instruction* code = context.routine->code.data();
    const Line outer_line = context.line;
    const Frame frame = machine_.frame(warp_, group_.position.context);
    const Row* zeros = &frame[Ref{}];
    const Mask lanes = group_.lanes;
    // Nobody will read the lanes that have exited or never existed, so they may be computed too.
    const bool dense = lanes == warp_.live && std::popcount(lanes) > kFewLanes;
    const Mask computed = dense ? kAllLanes : lanes;
    const bool watches_numbers = machine_.watches_numbers && !context.routine->maths;

    std::uint32_t& pc = group_.position.pc;
    std::uint32_t first = pc;
    const auto tell_follower = [&](std::uint32_t end) {
      if (follower_ == nullptr || first >= end) [[likely]]
        return;
      follower_->ran(
          {{block_.resident, warp_.index, lanes, outer_line}, context.routine, first, end});
    };
    while (pc < meeting_pc_) {
      const Instruction& instruction = code[pc];
      const auto actors = [&] {
        return Actors{block_.resident, warp_.index, lanes,
                      instruction.line ? instruction.line.in(group_.position.context) : outer_line};
      };
      machine_.steps += instruction.steps;
      if (instruction.op == Op::compute) [[likely]] {
        const alu::Operation& operation = instruction.operation;
        const auto& [a, b, c, d] = instruction.in;
        Mask unwritten = frame.unwritten(a) | frame.unwritten(b);
        alu::Inputs in{&frame[a], &frame[b], zeros, zeros};
        if (operation.input_count > 2) {
          unwritten |= frame.unwritten(c) | frame.unwritten(d);
          in[2] = &frame[c];
          in[3] = &frame[d];
        }
        if ((unwritten & lanes) != 0) [[unlikely]] {
          frame.spread(instruction, actors());
        } else {
          frame.mark_written(instruction.out[0], lanes);
        }
        if (watches_numbers && is_float(operation.output)) {
          compute_real({machine_, block_, warp_, frame, instruction, actors()},
                       group_.position.context, in, computed);
        } else {
          operation.run(operation, frame.row(instruction.out[0]), in, computed);
        }
        ++pc;
        continue;
      }
      if (machine_.runs_ahead && is_atomic(instruction.action) && leave_some_behind()) return false;
      tell_follower(pc + 1);
      const WarpStep step{machine_, block_, warp_, frame, instruction, actors()};
      if (instruction.op == Op::call) return call(step);
      if (instruction.op == Op::leave) return leave(step);
      if (!carry_out(step)) return false;
      first = pc;
    }
    tell_follower(pc);
    return false;
  }

  // Moves the group on. False if it must stop.
  bool carry_out(const WarpStep& step) {
    const Instruction& instruction = step.instruction;
    machine_.charge(block_, surcharge_of(step));
    switch (instruction.op) {
      case Op::load:
      case Op::store:
      case Op::atomic:
        if (instruction.polls) note_poll(step);
        access_memory(step);
        break;
      case Op::matrix: run_matrix(step, routine().matrices[instruction.target]); break;
      case Op::special: read_special(step); break;
      case Op::local_address:
        step.frame.set(instruction.out[0], step.by.lanes,
                       start_of(kLocalSlots + group_.position.context) + instruction.offset);
        break;
      case Op::fence: machine_.tell(&Observer::fenced, step.by, instruction.scope); break;
      case Op::sleep:
        if (follower_ == nullptr) break;
        follower_->slept(step.frame[instruction.in[0]][first_lane(step.by.lanes)]);
        break;
      case Op::prefetch:
        if (follower_ == nullptr) break;
        follower_->prefetched({.by = step.by, .offsets = &step.frame[instruction.in[0]]});
        break;
      case Op::branch: return jump(instruction.target);
      case Op::branch_if: return branch_if(step);
      case Op::branch_indexed: return branch_indexed(step);
      case Op::collective: return meet(step);
      case Op::barrier:
        group_.state = ThreadState::at_barrier;
        warp_.groups.push_back(group_);
        group_.lanes = 0;
        return false;
      case Op::mbarrier:
        group_.lanes &= ~use_mbarrier(step, group_.position);
        ++group_.position.pc;
        return false;  // It may have woken other lanes of this warp.
      case Op::copy: start_copy(step); break;
      case Op::copy_mark: mark_copies(step); break;
      case Op::exit:
        warp_.live &= ~std::exchange(group_.lanes, 0);
        release_collectives(machine_, block_, warp_);
        return false;
      case Op::unsupported: stop_at_gap(step);
      default: stop_at_trap(step, group_.position.context);
    }
    ++group_.position.pc;
    return instruction.op != Op::atomic || !give_way();
  }

  [[noreturn]] void stop_at_gap(const WarpStep& step) const {
    const Routine* called = machine_.contexts.library_call_at(group_.position);
    const auto& functions = machine_.program.module().functions;
    throw Ending{Ending::Kind::unsupported, step.by.thread(first_lane(step.by.lanes)), step.by.line,
                 routine().gaps[step.instruction.target],
                 called == nullptr ? "" : ptx::plain_name(functions[called->function].name)};
  }

  // They sit out this turn, or they would join the others at once.
  bool leave_some_behind() {
    const Mask behind = group_.lanes & static_cast<Mask>(machine_.random.next());
    if (behind == 0 || behind == group_.lanes || warp_.groups.size() >= kMostGroupsAhead) {
      return false;
    }
    split(behind, group_.position);
    warp_.groups.back().yielded = true;
    result_ = std::max(result_, TurnEnd::working);
    return true;
  }

  bool give_way() {
    if (!machine_.interleaves || warp_.interruptions == kMostInterruptions) return false;
    ++warp_.interruptions;
    result_ = TurnEnd::interrupted;
    return true;
  }

  [[nodiscard]] const Routine& routine() const {
    return *machine_.contexts[group_.position.context].routine;
  }

  void note_poll(const WarpStep& step) {
    ++machine_.polls;
    const Address address = step.frame[step.instruction.in[0]][first_lane(step.by.lanes)];
    group_.polls = group_.polls * 31 + address + step.instruction.offset + 1;
  }

  bool jump(std::uint32_t target) {
    if (std::exchange(group_.position.pc, target) < target) return true;
    const bool repeats = group_.polls != 0 && group_.polls == group_.last_polls;
    if (group_.polls != 0) group_.last_polls = std::exchange(group_.polls, 0);
    if (repeats) ++machine_.repeated_polls;
    if (std::exchange(changes_, machine_.changes) == machine_.changes && repeats) {
      group_.yielded = true;
      if (result_ == TurnEnd::blocked) result_ = TurnEnd::spinning;
      return false;
    }
    return machine_.steps < end_;
  }

  // Sends some of the group's lanes elsewhere, as a group of their own.
  void split(Mask lanes, Position position) {
    warp_.diverged = true;
    group_.lanes &= ~lanes;
    Group& other = warp_.groups.emplace_back(group_);
    other.position = position;
    other.lanes = lanes;
  }

  bool branch_if(const WarpStep& step) {
    const Instruction& branch = step.instruction;
    if ((step.frame.unwritten(branch.in[0]) & step.by.lanes) != 0) [[unlikely]] {
      machine_.require_written(step.frame, branch.in[0], 1, step.by, UnwrittenUse::As::branch);
    }
    const Mask truth = truth_of(step.frame[branch.in[0]]);
    const Mask taken = (branch.negated ? ~truth : truth) & step.by.lanes;
    if (taken == step.by.lanes) return jump(branch.target);
    ++group_.position.pc;
    if (taken != 0) split(taken, {group_.position.context, branch.target});
    return taken == 0;
  }

  bool branch_indexed(const WarpStep& step) {
    const Ref index = step.instruction.in[0];
    machine_.require_written(step.frame, index, 32, step.by, UnwrittenUse::As::branch);
    const auto& table = routine().tables[step.instruction.target];
    const auto entry = static_cast<std::uint32_t>(keep_those_alike(step, step.frame[index], 32));
    if (entry >= table.size()) end_launch(Ending::Kind::trapped, step.by);
    return jump(table[entry]) && group_.lanes == step.by.lanes;
  }

  // Keeps the lanes that agree with the first. The others stay behind, to take the same step again.
  std::uint64_t keep_those_alike(const WarpStep& step, const Row& row, unsigned bits) {
    const std::uint64_t value = row[first_lane(step.by.lanes)];
    Mask others = 0;
    for (const unsigned lane : Lanes(step.by.lanes)) {
      if (((row[lane] ^ value) & low_bits(bits)) != 0) others |= lane_bit(lane);
    }
    if (others != 0) split(others, group_.position);
    return value;
  }

  bool meet(const WarpStep& step) {
    const Mask waiting = arrive_at_collective(step, group_.position);
    ++group_.position.pc;
    if (waiting == 0) return true;
    group_.lanes &= ~waiting;
    release_collectives(machine_, block_, warp_);
    return false;
  }

  bool call(const WarpStep& step) {
    const Call& call = routine().calls[step.instruction.target];
    const auto& routines = machine_.program.code().routines;
    std::uint64_t function = call.function.value_or(0);
    if (!call.function) {
      const Ref pointer = step.instruction.in[0];
      machine_.require_written(step.frame, pointer, 64, step.by, UnwrittenUse::As::address);
      function = keep_those_alike(step, step.frame[pointer], 64) - start_of(kFunctionSlot);
      if (function >= routines.size() || !routines[function]) {
        end_launch(Ending::Kind::trapped, step.by, "a call through a pointer to no function");
      }
    }
    WarpStep narrowed = step;
    narrowed.by.lanes = group_.lanes;
    group_.position = enter_function(narrowed, group_.position, call, *routines[function]);
    return group_.lanes == step.by.lanes;
  }

  bool leave(const WarpStep& step) {
    group_.position = leave_function(step, group_.position.context);
    return true;
  }

  Machine& machine_;
  Block& block_;
  Warp& warp_;
  Follower* follower_ = machine_.launch.follower;
  std::uint64_t length_ = follower_ != nullptr ? kFollowedTurnSteps : kTurnSteps;
  std::uint64_t end_ = machine_.steps + length_;
  TurnEnd result_ = TurnEnd::blocked;

  Group group_;                   // the one that is running
  bool alone_ = true;             // no other is ready to
  std::uint32_t meeting_pc_ = 0;  // where the next of them is, if it is in the same context

  std::uint64_t changes_ = machine_.changes;  // at the last backward branch
};

}  // namespace

TurnEnd take_turn(Machine& machine, Block& block, Warp& warp) {
  return Turn(machine, block, warp).take();
}

}  // namespace clinic::sim::machine
