#include "cost/estimate.hpp"

#include <algorithm>
#include <cmath>

#include "cost/h100.hpp"

namespace clinic::cost {
namespace {

double most_blocks_on_one(const KernelProfile& kernel) {
  return std::ceil(static_cast<double>(kernel.shape.grid.count()) / h100::kMultiprocessors);
}

double root_of_powers(std::initializer_list<double> loads, double power) {
  double sum = 0;
  for (const double load : loads) sum += std::pow(load, power);
  return std::pow(sum, 1 / power);
}

// An instruction takes its slot and its unit at once, and a byte crosses each level of memory in
// turn. So each of those groups costs as its busiest member does.
double overlapped(const KernelProfile& kernel) {
  using enum Unit;
  const Loads& loads = kernel.loads;
  const double busy = root_of_powers(
      {std::max({loads[issue], loads[integer], loads[doubles], loads[special], loads[barriers]}),
       loads[l1], std::max({loads[port], loads[l2], loads[dram]}),
       std::max(loads[queue], loads[handover])},
      h100::kOverlap);
  const double held = kernel.occupancy.share * resident_blocks(kernel) /
                      static_cast<double>(kernel.occupancy.blocks);
  return root_of_powers({busy, std::max(loads[latency], loads[block_starts])},
                        std::lerp(h100::kLoneOverlap, h100::kOverlap, held));
}

// Each unit has a part in the time by the power of its load, and each line in that by its own load.
void share_out(KernelProfile& kernel) {
  double total = 0;
  for (LineProfile& line : kernel.lines) {
    for (std::size_t unit = 0; unit < kUnitCount; ++unit) {
      line.share += line.loads[unit] * std::pow(kernel.loads[unit], h100::kOverlap - 1);
    }
    total += line.share;
  }
  for (LineProfile& line : kernel.lines) line.share /= total > 0 ? total : 1;
}

}  // namespace

Occupancy occupancy_of(const sim::Shape& shape, std::uint64_t registers,
                       std::uint64_t shared_bytes) {
  constexpr const sim::Target& kLimits = h100::kLimits;
  const std::uint64_t threads = shape.block.count();
  const std::uint64_t warps = (threads + sim::kWarpSize - 1) / sim::kWarpSize;
  const auto fit = [&](std::uint64_t with_registers, std::uint64_t with_shared) {
    return std::max<std::uint64_t>(kLimits.blocks_that_fit(threads, with_registers, with_shared),
                                   1);
  };
  const std::uint64_t blocks = fit(registers, shared_bytes);
  using Limit = Occupancy::Limit;
  Limit limit = blocks == fit(registers, 0) ? Limit::registers : Limit::shared_memory;
  if (blocks == fit(0, 0))
    limit = blocks == kLimits.blocks ? Limit::small_blocks : Limit::large_blocks;
  if (blocks * warps == kLimits.warps) limit = Limit::none;
  return {blocks, static_cast<double>(blocks * warps) / static_cast<double>(kLimits.warps), limit};
}

double resident_blocks(const KernelProfile& kernel) {
  return std::min(static_cast<double>(kernel.occupancy.blocks), most_blocks_on_one(kernel));
}

void estimate(KernelProfile& kernel, const BlockTimes& all_blocks, const BlockTimes& slowest) {
  const auto count = static_cast<double>(kernel.shape.grid.count());
  const double on_one = most_blocks_on_one(kernel);
  const double waves = std::ceil(on_one / resident_blocks(kernel));
  const auto in_waves = [&](double cycles) {
    return waves * cycles / count + (waves - 1) * h100::kBlockTurnover;
  };

  double weights = 0;
  for (const LineProfile& line : kernel.lines) weights += line.loads[Unit::latency];
  const double alone = in_waves(all_blocks.alone);
  kernel.is_uneven = slowest.alone > 2 * alone;
  const double latency =
      std::max(in_waves(all_blocks.waiting), kernel.is_uneven ? slowest.alone : slowest.waiting);
  for (LineProfile& line : kernel.lines) {
    line.loads[Unit::latency] *= weights > 0 ? latency / weights : 0;
    for (std::size_t unit = 0; unit < kUnitCount; ++unit) {
      const bool is_own = unit <= static_cast<std::size_t>(Unit::port);
      line.loads[unit] *= (is_own ? on_one / count : 1) / h100::kCyclesInMicrosecond;
      kernel.loads[unit] += line.loads[unit];
    }
    for (const Count& one : kCounts) kernel.counts.*one.value += line.counts.*one.value;
  }
  kernel.loads[Unit::block_starts] = (on_one - 1) * h100::kBlockStart / h100::kCyclesInMicrosecond;
  share_out(kernel);

  kernel.loads[Unit::launch] = h100::kLaunch;
  kernel.slowest_microseconds = kernel.microseconds =
      h100::kLaunch +
      std::max(overlapped(kernel), std::max(alone, slowest.alone) / h100::kCyclesInMicrosecond);
}

}  // namespace clinic::cost
