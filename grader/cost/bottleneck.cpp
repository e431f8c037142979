#include "cost/bottleneck.hpp"

#include <algorithm>

#include "cost/estimate.hpp"
#include "cost/h100.hpp"

namespace clinic::cost {
namespace {

bool is_memory(Unit unit) {
  return unit == Unit::l1 || unit == Unit::port || unit == Unit::l2 || unit == Unit::dram;
}

// What is wasteful about a line's accesses, if anything is.
std::optional<Cause> waste_in(const LineProfile& line, Unit unit) {
  const Tally& counts = line.counts;
  // The caches may make up for all of it.
  const double moved = line.loads[Unit::dram] * h100::kCyclesInMicrosecond * h100::kDramRate;
  if (unit == Unit::dram && moved < 1.5 * counts.global_bytes) return std::nullopt;
  if (counts.constant_reads > 4 * (counts.global_requests + counts.shared_requests))
    return Cause::warp_calls;
  if (counts.local_requests > counts.global_requests + counts.shared_requests) {
    return line.line.number == 0 ? Cause::spills : Cause::local_memory;
  }
  if (counts.contended_atomics > counts.atomics / 2) return Cause::contention;
  if (counts.bank_conflicts > counts.shared_requests / 2 + counts.global_requests)
    return Cause::bank_conflicts;
  if (counts.sectors > 1.9 * counts.ideal_sectors && counts.sectors > 3 * counts.global_requests)
    return Cause::scattered;
  return std::nullopt;
}

Cause cause_in_memory(const KernelProfile& kernel, const LineProfile& line, Unit unit) {
  const Tally& counts = kernel.counts;
  if (line.counts.atomics > line.counts.global_requests + line.counts.shared_requests)
    return Cause::atomics;
  if (line.counts.local_requests > 0) return Cause::local_memory;
  if (unit == Unit::l1 && line.counts.global_requests == 0) {
    return line.counts.shared_requests > 0 ? Cause::shared_traffic : Cause::warp_calls;
  }
  if (unit != Unit::dram && counts.global_bytes > 2 * counts.memory_bytes) return Cause::rereading;
  return unit == Unit::l1 ? Cause::narrow_loads : Cause::bandwidth;
}

Cause cause_of_waiting(const KernelProfile& kernel, const LineProfile& line) {
  const bool loads = line.counts.global_requests > 0;
  const double held = resident_blocks(kernel) / static_cast<double>(kernel.occupancy.blocks);
  const bool has_more_blocks = static_cast<double>(kernel.shape.grid.count()) >
                               resident_blocks(kernel) * h100::kMultiprocessors;
  if (held == 1 && kernel.occupancy.share <= 0.25)
    return has_more_blocks || loads ? Cause::occupancy : Cause::few_warps;
  if (loads && kernel.counts.global_bytes > 4 * kernel.counts.memory_bytes) return Cause::rereading;
  if (loads && line.counts.global_bytes < 400 * line.counts.global_requests)
    return Cause::narrow_loads;
  return held <= 0.5 ? Cause::few_warps : Cause::dependent_chain;
}

// Its instructions that neither are multiply-adds nor fetch their operands from shared memory.
double overhead_of(const LineProfile& line) {
  const Tally& counts = line.counts;
  return counts.instructions - (counts.flops - counts.tensor_flops) / (2 * sim::kWarpSize) -
         counts.shared_requests;
}

Cause cause_in_arithmetic(const KernelProfile& kernel, Unit unit) {
  const Tally& counts = kernel.counts;
  const double lanes = counts.instructions * sim::kWarpSize;
  if (unit == Unit::barriers) return Cause::barriers;
  if (unit == Unit::tensor) return Cause::tensor_cores;
  if (counts.idle_lanes > 0.4 * lanes) return Cause::idle_lanes;
  if (unit == Unit::doubles) return Cause::doubles;
  if (unit == Unit::special) return Cause::special_functions;
  return counts.flops - counts.tensor_flops > 1.4 * lanes ? Cause::arithmetic : Cause::instructions;
}

// A lane does not choose which elements of a tile it moves, so the usual advice would not help.
Cause with_tiles(const KernelProfile& kernel, Cause cause) {
  if (kernel.counts.tensor_flops == 0) return cause;
  if (cause == Cause::bank_conflicts) return Cause::tile_conflicts;
  const bool is_global = cause == Cause::scattered || cause == Cause::rereading;
  const bool rereads = kernel.counts.global_bytes > 2 * kernel.counts.memory_bytes;
  return is_global && rereads && kernel.counts.shared_requests == 0 ? Cause::unstaged_tiles : cause;
}

}  // namespace

Bottleneck bottleneck_of(const KernelProfile& kernel) {
  const auto unit =
      static_cast<Unit>(std::ranges::max_element(kernel.loads) - kernel.loads.begin());
  if (unit == Unit::launch || kernel.lines.empty()) return {Cause::launches, &kernel};
  if (unit == Unit::block_starts) return {Cause::small_blocks, &kernel};

  // Lines that waste the unit are blamed before a larger one that does not, if they take a third.
  const LineProfile* line = &kernel.lines.front();
  const LineProfile* wasteful = nullptr;
  double wasted = 0;
  for (const LineProfile& other : kernel.lines) {
    if (other.loads[unit] > line->loads[unit]) line = &other;
    if (!waste_in(other, unit)) continue;
    wasted += other.loads[unit];
    if (wasteful == nullptr || other.loads[unit] > wasteful->loads[unit]) wasteful = &other;
  }
  const auto at = [&](Cause cause) { return Bottleneck{with_tiles(kernel, cause), &kernel, line}; };
  if (line->syncs_grid) return at(Cause::barriers);
  if (unit == Unit::queue && line->counts.atomics > 0) return at(Cause::contention);
  if (unit == Unit::queue)
    return at(line->counts.sectors > 0 && line->counts.local_requests == 0 ? Cause::rereading
                                                                           : Cause::serial_calls);
  if (unit == Unit::handover) return at(Cause::single_file);
  if (kernel.shape.threads() <= sim::kWarpSize) return at(Cause::few_threads);
  if (static_cast<double>(kernel.shape.grid.count()) < h100::kMultiprocessors / 2)
    return at(Cause::few_blocks);
  if (unit == Unit::latency && kernel.is_uneven) return at(Cause::uneven_blocks);
  if ((is_memory(unit) || unit == Unit::latency) && wasted > kernel.loads[unit] / 3) {
    line = wasteful;
    return at(waste_in(*wasteful, unit).value());
  }
  if (unit == Unit::latency) return at(cause_of_waiting(kernel, *line));
  if (is_memory(unit)) return at(cause_in_memory(kernel, *line, unit));
  const Cause cause = cause_in_arithmetic(kernel, unit);
  if (cause == Cause::instructions)
    line = &*std::ranges::max_element(kernel.lines, {}, overhead_of);
  return at(cause);
}

Bottleneck bottleneck_of(const Profile& profile) {
  const auto kernel =
      std::ranges::max_element(profile.kernels, {}, &KernelProfile::total_microseconds);
  const auto calls = std::ranges::max_element(profile.host, {}, &HostCost::microseconds);
  if (calls != profile.host.end() &&
      (kernel == profile.kernels.end() || calls->microseconds > kernel->total_microseconds())) {
    constexpr std::array kCauses{Cause::waits, Cause::transfers, Cause::device_copies,
                                 Cause::allocations, Cause::other_calls};
    return {.cause = kCauses.at(static_cast<std::size_t>(calls->kind)),
            .calls = &*calls,
            .whole = &profile};
  }
  Bottleneck found = kernel == profile.kernels.end() ? Bottleneck{} : bottleneck_of(*kernel);
  found.whole = &profile;
  return found;
}

}  // namespace clinic::cost
