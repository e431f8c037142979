// The profiler's part for what a warp starts at one time and waits for at another. An asynchronous
// copy is a load and a store, and holds up nothing until its wait.
#include <algorithm>

#include "cost/profiler.hpp"

namespace clinic::cost {

void Profiler::copy_started(const sim::Copy& copy) {
  block_->work += sim::kWarpSize;
  const check::Passes passes = check::passes_of(copy.to);
  ++site_sums_->counts.shared_requests;
  site_sums_->counts.bank_conflicts += passes.conflicts;
  take_time(false, passes.made, Cycles{});
  if (copy.from.by.lanes != 0) access_global(copy.from);
  std::vector<CopyTime>& copies = block_->copies[copy.to.by.warp];
  const Cycles earlier = copies.empty() ? Cycles{} : copies.back().landed;
  copies.push_back({copy.to.serial, later_of(earlier, block_->timeline.loaded())});
}

void Profiler::copies_marked(const sim::CopyMark& mark) {
  if (mark.kind == sim::CopyMark::Kind::commit) return;
  const std::vector<CopyTime>& copies = block_->copies[mark.by.warp];
  const auto end =
      std::ranges::lower_bound(copies, std::ranges::max(mark.before), {}, &CopyTime::serial);
  const Cycles landed = end == copies.begin() ? Cycles{} : end[-1].landed;
  if (mark.kind != sim::CopyMark::Kind::tie)
    return block_->timeline.wait_until(mark.by.warp, landed);
  Cycles& reached = block_->gates[mark.gate].reached;
  reached = later_of(reached, landed);
}

void Profiler::gate_reached(const sim::Actors& by, sim::Gate gate) {
  Block& block = blocks_[by.resident.seat];
  block.gates[gate].reached = later_of(block.gates[gate].reached, block.timeline.time_of(by.warp));
}

void Profiler::gate_opened(sim::Resident resident, sim::Gate gate, sim::Line /*line*/) {
  GateTimes& times = blocks_[resident.seat].gates[gate];
  times.opened = times.reached + h100::kBarrierLatency;
}

void Profiler::gate_passed(const sim::Actors& by, sim::Gate gate) {
  Block& block = blocks_[by.resident.seat];
  block.timeline.wait_until(by.warp, block.gates[gate].opened);
}

// How often a block polls depends on the simulator's order, so the barrier has a fixed time
// instead.
void Profiler::sync_grid(const sim::Access& access) {
  Timeline& timeline = block_->timeline;
  if (!writes(access.action)) return timeline.go_back_to(wait_->start);
  timeline.pause(h100::kGridBarrierLatency);
  site_sums_->loads[Unit::latency] += h100::kGridBarrierLatency;
  *wait_ = {.start = timeline.time()};
  if (std::ranges::count(grid_syncs_, access.by.line) == 0) grid_syncs_.push_back(access.by.line);
}

}  // namespace clinic::cost
