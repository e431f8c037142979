#include "sim/machine/state.hpp"

#include <algorithm>
#include <span>

namespace clinic::sim::machine {
namespace {

constexpr std::uint64_t kMostStackBytes = 1 << 30;
constexpr std::uint64_t kMostCooperativeBytes = std::uint64_t{6}
                                                << 30;  // for a whole GPU's threads
constexpr std::uint64_t kMostUnpackedBytes = 128 << 20;
constexpr std::uint64_t kMostRecursionBytes = 256 << 20;
constexpr std::uint64_t kLargestRealStack = 512 << 10;  // of one thread

// What a call takes of a GPU's stack beside its variables, at the least: the way back.
constexpr std::uint64_t kCallBytes = 8;

// The vectors may hold up to twice what is in use, and local memory has its flags beside it.
std::uint64_t host_bytes(std::uint64_t rows, std::uint64_t local) {
  return 2 * (rows * sizeof(Row) + 2 * local);
}

}  // namespace

void Machine::pack_waiting_warps(Block& block) {
  for (Warp& warp : block.warps) {
    if (stack_bytes <= kMostUnpackedBytes || !warp.registers.packed.empty() ||
        std::ranges::count(warp.groups, ThreadState::running, &Group::state) != 0) {
      continue;
    }
    stack_bytes -= host_bytes(warp.registers.rows.size(), 0);
    warp.registers.pack();
    stack_bytes += std::span(warp.registers.packed).size_bytes();
  }
}

void Machine::unpack(Warp& warp) {
  stack_bytes -= std::span(warp.registers.packed).size_bytes();
  warp.registers.unpack();
  stack_bytes += host_bytes(warp.registers.rows.size(), 0);
}

void Machine::open_frame(Warp& warp, std::uint32_t context, const Actors& by) {
  if (!warp.registers.packed.empty()) unpack(warp);
  const Context& callee = contexts[context];
  const std::uint64_t rows = callee.first_row + callee.routine->rows;
  const std::uint64_t first = Warp::stack_offset(callee.first_local, 0);
  const std::uint64_t end = first + callee.routine->local_size * kWarpSize;
  stack_bytes += host_bytes(rows - std::min(rows, warp.registers.rows.size()),
                            end - std::min(end, warp.stack.size));
  const std::uint64_t local = end / kWarpSize;
  const bool is_endless = stack_bytes > kMostRecursionBytes || local > kLargestRealStack;
  const auto overflows = [&](std::uint64_t bytes, std::uint64_t calls) {
    return launch.limits.holds_to_stack && bytes + calls * kCallBytes > launch.limits.stack_bytes;
  };
  // The driver makes room for all that the compiler can foresee, which is all but a recursion.
  const Context* first_call =
      is_endless || overflows(local, callee.depth) ? contexts.outermost_twin(context) : nullptr;
  if (first_call != nullptr && is_endless) end_launch(Ending::Kind::too_deep, by);
  if (first_call != nullptr &&
      overflows(callee.first_local - first_call->first_local, callee.depth - first_call->depth)) {
    end_launch(Ending::Kind::stack_overflow, by, std::to_string(callee.depth));
  }
  if (stack_bytes > (launch.grid_workspace != 0 ? kMostCooperativeBytes : kMostStackBytes)) {
    end_launch(Ending::Kind::unsupported, by, "this much local memory at once");
  }

  warp.registers.open(callee.first_row, callee.routine->rows, by.lanes);
  if (first == end) return;
  if (warp.stack.size < end) {
    warp.stack.storage.resize(end, kGarbage);
    warp.stack.own(end);
    warp.stack.definedness.cover(end);
  }
  if (by.lanes == warp.live) {
    warp.stack.definedness.forget(first, end - first);
    return;
  }
  for (std::uint64_t piece = first; piece < end; piece += Warp::kLocalPiece * kWarpSize) {
    for (const unsigned lane : Lanes(by.lanes)) {
      warp.stack.definedness.forget(piece + lane * Warp::kLocalPiece, Warp::kLocalPiece);
    }
  }
}

void Machine::require_written(const Frame& frame, Ref ref, unsigned bits, const Actors& by,
                              UnwrittenUse::As as) const {
  for (const unsigned lane : Lanes(frame.unwritten(ref) & by.lanes)) {
    const Unwritten value = frame.detail(ref, lane, bits, by);
    if (value.bits == 0) continue;
    if (value.origin.kind == Origin::Kind::skipped) end_launch(Ending::Kind::abandoned, by);
    tell(&Observer::used_unwritten, {as, by.thread(lane), by.line, value.origin});
  }
}

std::vector<Party> Machine::parties(const Block& block) const {
  std::vector<Party> parties;
  std::vector<Position> positions;
  for (const Warp& warp : block.warps) {
    for (const Group& group : warp.groups) {
      const Actors by = actors(block, warp, group);
      const Thread first = by.thread(first_lane(group.lanes));
      // Two barriers on one line are different places.
      const auto is_alike = [&](const Party& party) {
        return party.state == group.state && party.line == by.line;
      };
      const std::size_t index =
          group.state == ThreadState::at_barrier
              ? std::ranges::find(positions, group.position) - positions.begin()
              : std::ranges::find_if(parties, is_alike) - parties.begin();
      if (index == parties.size()) {
        positions.push_back(group.position);
        parties.push_back({group.state, by.line, contexts.kernel_line_at(group.position), first});
      }
      Party& party = parties[index];
      party.first.rank = std::min(party.first.rank, first.rank);
      party.last_rank = std::max(party.last_rank, by.thread(std::bit_width(group.lanes) - 1).rank);
      party.threads += std::popcount(group.lanes);
      party.lanes.at(by.warp) |= group.lanes;
    }
  }
  std::ranges::sort(parties, {}, [](const Party& party) { return party.first.rank; });
  return parties;
}

Ending Machine::with_totals(Ending ending) const {
  ending.steps = steps;
  ending.work = steps + surcharge;
  ending.blocks_done = blocks_done;
  ending.lone_mask = lone_mask;
  ending.full_heap = full_heap;
  ending.lanes_ran_ahead = runs_ahead;
  for (std::uint32_t i = 0; i < contexts.size(); ++i)
    ending.contexts.push_back({contexts[i].line, contexts[i].routine->function});
  return ending;
}

std::vector<Observer*> watchers_of_accesses(std::span<Observer* const> observers) {
  std::vector<Observer*> watchers;
  std::ranges::copy_if(observers, std::back_inserter(watchers), &Observer::watches_accesses);
  return watchers;
}

void end_launch(Ending::Kind kind, const Actors& by, std::string detail) {
  throw Ending{kind, by.thread(first_lane(by.lanes)), by.line, std::move(detail)};
}

}  // namespace clinic::sim::machine
