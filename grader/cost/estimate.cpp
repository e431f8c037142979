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
double busy_time(const Loads& loads, double tail) {
  using enum Unit;
  return root_of_powers(
      {std::max({loads[issue], loads[integer], loads[doubles], loads[tensor], loads[special],
                 loads[barriers]}),
       loads[l1], std::max(std::max({loads[port], loads[l2], loads[dram]}) - tail, 0.0),
       std::max(loads[queue], loads[handover])},
      h100::kOverlap);
}

// The busiest multiprocessor takes its blocks in waves, of which the last may be part full. Nothing
// is left to hide what the last wave's blocks store at their ends. All of these are microseconds,
// and `mean` is of one block.
double time_of_waves(const KernelProfile& kernel, const BlockTimes& mean) {
  const double on_one = most_blocks_on_one(kernel);
  const double resident = resident_blocks(kernel);
  const double tail = mean.tail * resident;
  const double busy = busy_time(kernel.loads, tail);
  const auto wave = [&](double blocks, double turnover) {
    const double share = blocks / on_one;
    const double held =
        kernel.occupancy.share * blocks / static_cast<double>(kernel.occupancy.blocks);
    const double waiting =
        std::max(mean.waiting + turnover, share * kernel.loads[Unit::block_starts]);
    return std::max(root_of_powers({share * busy, waiting},
                                   std::lerp(h100::kLoneOverlap, h100::kOverlap, held)),
                    mean.alone - (turnover > 0 ? 0 : mean.tail) + turnover);
  };
  const double earlier = std::ceil(on_one / resident) - 1;
  return earlier * wave(resident, h100::kBlockTurnover / h100::kCyclesInMicrosecond) +
         wave(on_one - earlier * resident, 0) + tail;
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
  const double each = count * h100::kCyclesInMicrosecond;
  const double work = std::max(
      {time_of_waves(kernel,
                     {all_blocks.waiting / each, all_blocks.alone / each, all_blocks.tail / each}),
       root_of_powers({busy_time(kernel.loads, 0), slowest.waiting / h100::kCyclesInMicrosecond},
                      h100::kOverlap),
       slowest.alone / h100::kCyclesInMicrosecond});
  kernel.slowest_microseconds = kernel.microseconds = h100::kLaunch + work;
}

}  // namespace clinic::cost
