// The profiler's part for accesses: what each takes of L1, of L2 and of its warp's time.
#include <algorithm>
#include <functional>
#include <string_view>

#include "cost/profiler.hpp"
#include "ptx/debug_info.hpp"

namespace clinic::cost {
namespace {

using check::kSectorBytes;

// An array up to this size stays in L1 from one block to the next.
constexpr std::uint64_t kLastingBytes = 32 << 10;

// Lanes that are further apart than this, and in no pattern, get no help from their neighbours.
constexpr std::uint64_t kFarLines = (8 << 20) / check::kCacheLineBytes;

// As the simulator's limits have it.
constexpr double kAccessWork = 8;

constexpr Cycles kMissLatency{h100::kL2Latency, h100::kDramLatency};

double bursts_in(unsigned sectors) { return ((sectors & 3) != 0 ? 1 : 0) + (sectors > 3 ? 1 : 0); }

double l2_cycles(sim::Action action, double sectors) {
  if (action == sim::Action::atomic_write) return sectors * h100::kL2AtomicSector;
  return writes(action) ? h100::kL2WriteLine + sectors * h100::kL2WriteSector
                        : std::max(sectors * h100::kL2ReadSector, h100::kL2ReadLine);
}

}  // namespace

bool Profiler::repeats_pattern(const sim::Access& access) {
  if (!site_->pattern) site_->pattern = std::make_unique<Pattern>();
  Pattern& pattern = *site_->pattern;
  const sim::Mask lanes = access.by.lanes;
  const std::uint64_t base = (*access.offsets)[sim::first_lane(lanes)] & ~std::uint64_t{3};
  std::uint64_t differences = std::exchange(pattern.lanes, lanes) ^ lanes;
  for (std::uint64_t lane = 0; lane < sim::kWarpSize; ++lane) {
    const std::uint64_t offset =
        ((*access.offsets)[lane] - base) & -(std::uint64_t{lanes} >> lane & 1);
    differences |= pattern.offsets[lane] ^ offset;
    pattern.offsets[lane] = offset;
  }
  if (differences != 0) pattern.passes = check::passes_of(access);
  return differences == 0;
}

void Profiler::keep_if_worst(const sim::Access& access, unsigned cost, double waste) {
  std::optional<Request>& worst = site_->pattern->worst;
  if (worst && worst->waste >= waste) return;
  const sim::Region& region = *access.region;
  worst = {kernel_.shape,
           access.by,
           ptx::plain_name(region.name),
           region.space == sim::Region::Space::shared,
           region.element_size != 0 ? region.element_size : access.size,
           access.action,
           access.size,
           {access.offsets->begin(), access.offsets->end()},
           cost,
           waste};
}

// `lines` of the cache go to or from L2, and take `l2` of its cycles.
void Profiler::take_time(bool is_global, double passes, Cycles latency, double lines, double l2) {
  site_sums_->loads[Unit::l1] += passes;
  site_sums_->loads[Unit::latency] += latency[1];
  site_sums_->loads[Unit::port] += lines * h100::kPortLine;
  site_sums_->loads[Unit::l2] += l2;
  const double sharers = std::min<double>(kernel_.shape.grid.count(), h100::kMultiprocessors);
  block_->timeline.accessed(is_global, passes, latency,
                            std::max(lines * h100::kPortLine, l2 * sharers));
}

void Profiler::accessed(const sim::Access& made) {
  if (made.of_copy) return;
  if (made.region->start == grid_workspace_) return sync_grid(made);
  block_->work += kAccessWork;
  const Price& price = *site_->price;
  if (price.is_joined_to_earlier) return block_->timeline.joined();
  sim::Access access = made;
  sim::Row joined;
  if (price.joined_size != 0) {
    for (unsigned lane = 0; lane < sim::kWarpSize; ++lane) {
      joined[lane] = (*made.offsets)[lane] - price.joined_skip;
    }
    access.offsets = &joined;
    access.size = price.joined_size;
  }
  if (access.region->space == sim::Region::Space::shared) return access_shared(access);
  if (access.region->space == sim::Region::Space::global) return access_global(access);
  if (price.is_uniform) return;
  repeats_pattern(access);
  const unsigned addresses = site_->pattern->passes.bytes / access.size;
  site_sums_->counts.constant_reads += addresses;
  take_time(false, h100::kConstantRead * addresses, Cycles{} + h100::kSharedLatency);
}

void Profiler::access_shared(const sim::Access& access) {
  const Price& price = *site_->price;
  const bool is_new = !repeats_pattern(access);
  const check::Passes& passes = site_->pattern->passes;
  Tally& counts = site_sums_->counts;
  double made = passes.made;
  if (access.action == sim::Action::atomic_write) {
    const unsigned lanes = std::popcount(access.by.lanes);
    counts.atomics += lanes;
    if (!price.is_summed_in_warp) {
      const unsigned turns = std::ranges::max(passes.sharers);
      const unsigned addresses = passes.bytes / access.size;
      counts.contended_atomics += lanes - addresses;
      made = std::max(passes.made, turns) * (price.is_swap_loop ? h100::kSharedSwap : 1);
    }
  } else {
    ++counts.shared_requests;
    counts.bank_conflicts += passes.conflicts;
    if (is_new) {
      site_->pattern->ways = std::max(site_->pattern->ways, passes.ways);
      keep_if_worst(access, passes.conflicts, made / (made - passes.conflicts));
    }
  }
  take_time(false, made, Cycles{} + (access.reads ? h100::kSharedLatency : 0));
}

std::size_t Profiler::array_of(const sim::Access& access, const check::CacheLines& touched) {
  const std::uint32_t block = access.by.resident.block;
  if (std::exchange(site_->region, access.region) != access.region) {
    site_->array = array_places_.try_emplace(access.region, arrays_.size()).first->second;
    arrays_.resize(array_places_.size(), {.block = block});
    sums_.arrays.resize(array_places_.size());
  }
  Array& array = arrays_[site_->array];
  array.has_several_blocks |= array.block != block;
  for (const check::CacheLines::Line& line : touched.lines()) {
    array.first = std::min(array.first, line.number);
    array.last = std::max(array.last, line.number);
  }
  return site_->array;
}

void Profiler::access_global(const sim::Access& access) {
  const bool is_regular = repeats_pattern(access);
  const check::Passes& passes = site_->pattern->passes;
  const check::CacheLines touched(access);
  const auto lines = touched.lines();
  Traffic& traffic = sums_.arrays[array_of(access, touched)];
  Tally& counts = site_sums_->counts;
  block_->work += static_cast<double>(lines.size()) / 2;
  if (!access.of_copy) follow_wait(access);
  if (spinning_site_) follow_handover(access);
  if (site_->price->is_atomic) {
    queue_atomic(access);
  } else {
    const unsigned sectors = touched.sectors();
    const unsigned ideal = (passes.bytes + kSectorBytes - 1) / kSectorBytes;
    ++counts.global_requests;
    counts.sectors += sectors;
    counts.ideal_sectors += ideal;
    counts.global_bytes += std::popcount(access.by.lanes) * access.size;
    keep_if_worst(access, sectors, static_cast<double>(sectors) / ideal);
  }

  const bool is_cached = access.action == sim::Action::read && !site_->price->skips_l1;
  const bool is_lasting = access.region->size <= kLastingBytes &&
                          kernel_.shape.grid.count() > 2 * h100::kMultiprocessors;
  double bursts = 0;
  double missed = 0;
  double l2 = 0;
  for (const check::CacheLines::Line& line : lines) {
    const unsigned sectors = is_cached ? l1_.read(line, is_lasting) : line.sectors;
    if (sectors == 0) continue;
    bursts += bursts_in(sectors);
    ++missed;
    l2 += l2_cycles(access.action, std::popcount(sectors));
  }
  const double bytes = bursts * h100::kDramBurst;
  site_sums_->past_l1 += bytes;
  if (access.reads) traffic.read += bytes;
  if (writes(access.action)) {
    traffic.written += bytes;
    traffic.stored += passes.bytes;
  }
  if (!is_regular) {
    const auto [low, high] = std::ranges::minmax(lines, {}, &check::CacheLines::Line::number);
    if (high.number - low.number > kFarLines) {
      (writes(access.action) ? traffic.lone_writes : traffic.lone_reads) += bursts;
    }
  }
  // A warp that is whole takes a pass for every 128 bytes, even if its lanes have the same.
  const double least = std::popcount(access.by.lanes) * access.size / 128.0;
  take_time(true,
            std::max({1.0 * passes.made, least, h100::kL1Tag * static_cast<double>(lines.size())}),
            !access.reads ? Cycles{}
            : bursts > 0  ? kMissLatency
                          : Cycles{} + h100::kL1Latency,
            missed, l2);
}

// Reads that go past L1 queue for their address.
// How often a warp polls before another block answers depends on the simulator's order, and not on
// a GPU's. So once the answer has come, the wait counts as one poll.
void Profiler::follow_wait(const sim::Access& access) {
  if (access.changes || !(site_->price->skips_l1 || site_->price->is_atomic)) {
    wait_->site = nullptr;
    return;
  }
  std::uint64_t value = 0;
  for (const unsigned lane : sim::Lanes(access.by.lanes)) {
    const auto* bytes = reinterpret_cast<const char*>(access.region->data);
    value += std::hash<std::string_view>()({bytes + (*access.offsets)[lane], access.size});
  }
  const std::uint64_t place =
      access.region->start + (*access.offsets)[sim::first_lane(access.by.lanes)];
  if (wait_->site != site_ || wait_->place != place) {
    *wait_ = {site_, place, value, block_->timeline.time()};
    if (site_->price->is_atomic) return;
    site_sums_->loads[Unit::queue] += h100::kUncachedReadTurn;
    queues_.add(place, h100::kUncachedReadTurn, access.by.resident.block);
  } else if (std::exchange(wait_->value, value) != value) {
    block_->timeline.go_back_to(wait_->start);
  }
}

// It is charged as a load that L1 lacks, and for which nothing waits.
void Profiler::prefetched(const sim::Access& access) {
  const sim::Region everywhere;
  const check::CacheLines touched({access.by, &everywhere, access.offsets, 1});
  const auto count = static_cast<double>(touched.lines().size());
  take_time(false, std::max(h100::kL1Tag * count, 1.0), Cycles{}, count, count * h100::kL2ReadLine);
}

// A flag is one lane's, or the same for all.
void Profiler::follow_handover(const sim::Access& access) {
  if (site_->pattern->passes.bytes != access.size) return;
  const std::uint64_t address =
      access.region->start + (*access.offsets)[sim::first_lane(access.by.lanes)];
  const std::uint32_t block = access.by.resident.block;
  if (access.changes) {
    handovers_.wrote(block, address);
  } else if (site_->price->may_spin) {
    handovers_.waited(block, address);
    spinning_site_ = site_ - sites_.data();
  }
}

// L2 serves the lanes of one sector together, but for those that share an address.
void Profiler::queue_atomic(const sim::Access& access) {
  const Price& price = *site_->price;
  const auto& sharers = site_->pattern->passes.sharers;
  const std::uint32_t block = access.by.resident.block;
  const auto address_of = [&](unsigned lane) {
    return access.region->start + (*access.offsets)[lane];
  };
  const auto queue = [&](std::uint64_t place, double cycles) {
    site_sums_->loads[Unit::queue] += cycles;
    return queues_.add(place, cycles, block);
  };
  const unsigned lanes = std::popcount(access.by.lanes);
  site_sums_->counts.atomics += lanes;
  block_->work += lanes;

  std::uint64_t sector = 0;
  unsigned turns = 0;  // that this sector has taken so far
  for (const unsigned lane : sim::Lanes(access.by.lanes)) {
    if (sharers[lane] == 0) continue;
    const std::uint64_t address = address_of(lane);
    const unsigned own = price.is_summed_in_warp ? 1 : sharers[lane];
    const bool swaps = access.compares && access.changes && sim::has_lane(access.stored, lane);
    const double on_address =
        swaps ? h100::kSwapTurn
              : own * (price.is_swap_loop ? h100::kRealAtomicTurn : h100::kAtomicTurn);
    site_sums_->counts.contended_atomics += own - (queue(address, on_address) ? 0 : 1);

    if (std::exchange(sector, address / kSectorBytes) != sector) {
      turns = 0;
      for (const unsigned other : sim::Lanes(access.by.lanes & sim::low_bits(lane))) {
        if (address_of(other) / kSectorBytes == sector)
          turns = std::max<unsigned>(turns, sharers[other]);
      }
    }
    if (own <= turns) continue;
    queue(address / h100::kAtomicQueueBytes, (own - std::exchange(turns, own)) * h100::kAtomicTurn);
  }
}

// Each word of a thread's memory lies beside the same word of its neighbours. Stores go through to
// L2. A small array that the PTX has there, the assembler may keep in registers after all.
void Profiler::accessed_local(const sim::Access& access) {
  block_->work += kAccessWork;
  if (kernel_.resources.local_bytes == 0) {
    ++site_sums_->loads[Unit::integer];
    return;
  }
  const sim::Region everywhere;
  sim::Row offsets;
  for (std::uint64_t lane = 0; lane < sim::kWarpSize; ++lane) {
    offsets[lane] = ((*access.offsets)[lane] / 4 * sim::kWarpSize + lane) * 4;
  }
  const check::CacheLines touched({access.by, &everywhere, &offsets});
  const auto count = static_cast<double>(touched.lines().size());
  const double words = std::max(access.size / 4, 1U);
  const bool stores = writes(access.action);
  const double past_l1 = words * (!stores ? local_misses_ : count > 1 ? h100::kScatteredLocal : 1);
  ++site_sums_->counts.local_requests;
  const double latency = h100::kL1Latency + local_misses_ * (h100::kL2Latency - h100::kL1Latency);
  take_time(false, words * std::max(h100::kL1Tag * count, 1.0), Cycles{} + (stores ? 0 : latency),
            past_l1 * count, past_l1 * count * l2_cycles(access.action, touched.sectors() / count));
}

}  // namespace clinic::cost
