#include "cost/caches.hpp"

#include <algorithm>

#include "cost/h100.hpp"

namespace clinic::cost {
namespace {

constexpr int kQueueBits = 14;

double miss_rate(double footprint) {
  return std::clamp((footprint - h100::kL2SureBytes) / (h100::kL2Bytes - h100::kL2SureBytes), 0.0,
                    1.0);
}

}  // namespace

double footprint_of(const ArrayUse& use) {
  return std::min(std::max(use.traffic.read, use.traffic.written), use.extent);
}

DramBytes dram_bytes_of(const ArrayUse& use, double footprint) {
  const Traffic& traffic = use.traffic;
  const double written = std::min(traffic.written, use.extent);
  double read = std::min(traffic.read, use.extent);
  const double needed = read + written;
  if (traffic.stored < 0.6 * written) read = std::max(read, written);  // to fill up the sectors

  const double absent = std::max(1 - h100::kL2SureBytes / use.extent, 0.0);
  const double lone_reads = absent * traffic.lone_reads * h100::kDramLoneRead;
  const double lone = lone_reads + absent * traffic.lone_writes * h100::kDramLoneWrite;
  const double misses = miss_rate(footprint);
  return {needed, misses * std::max(read + written, lone), misses * std::max(read, lone_reads)};
}

bool AtomicQueues::add(std::uint64_t place, double cycles, std::uint32_t block) {
  entries_.resize(1 << kQueueBits);
  Entry& entry = entries_[place * 0x9e3779b97f4a7c15 >> (64 - kQueueBits)];
  if (entry.place == place) {
    entry.cycles += cycles;
    entry.has_several_blocks |= entry.block != block;
    return true;
  }
  if ((entry.cycles -= cycles) <= 0) entry = {place, cycles, block};
  return false;
}

double AtomicQueues::longest(double scale) const {
  double longest = 0;
  for (const Entry& entry : entries_) {
    longest = std::max(longest, entry.cycles * (entry.has_several_blocks ? scale : 1));
  }
  return longest;
}

}  // namespace clinic::cost
