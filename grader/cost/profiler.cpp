// The launch's blocks and instructions, and its profile. Accesses are in accesses.cpp.
#include "cost/profiler.hpp"

#include <algorithm>
#include <bit>
#include <map>
#include <numeric>

#include "ptx/debug_info.hpp"

namespace clinic::cost {
namespace {

// Cycles, and few enough that a wait on the clock's lower 32 bits cannot miss its end.
constexpr double kLongestSkip = 1 << 24;

// Steps that an instruction of the tensor cores takes to simulate, beside one for a lane's flop.
constexpr double kMatrixWork = 32;

KernelProfile blank_profile(const sim::Program& program, const compile::Resources& resources,
                            const sim::Launch& launch) {
  const std::string& symbol = program.kernel_function().name;
  const std::uint64_t shared = resources.static_shared + launch.dynamic_shared;
  return {.symbol = symbol,
          .name = ptx::plain_name(symbol),
          .shape = launch.shape,
          .shared_bytes = shared,
          .occupancy = occupancy_of(launch.shape, resources.registers, shared),
          .resources = resources};
}

double l1_bytes_of_block(const KernelProfile& kernel) {
  const double share = h100::kL1Bytes / resident_blocks(kernel);
  return share - static_cast<double>(kernel.shared_bytes + h100::kLimits.reserved_shared_bytes);
}

bool may_wait_for_blocks(const Prices& prices) {
  return std::ranges::any_of(
      prices, [](const auto& routine) { return std::ranges::any_of(routine, &Price::may_spin); });
}

// What is over `unscaled` is made so many times larger. These types are nothing but doubles.
template <class Doubles>
void scale(Doubles& sums, const Doubles& unscaled, double times) {
  using Array = std::array<double, sizeof(Doubles) / sizeof(double)>;
  auto values = std::bit_cast<Array>(sums);
  const auto kept = std::bit_cast<Array>(unscaled);
  for (std::size_t i = 0; i < values.size(); ++i)
    values[i] = kept[i] + (values[i] - kept[i]) * times;
  sums = std::bit_cast<Doubles>(values);
}

}  // namespace

Profiler::Profiler(const sim::Program& program, const Prices& prices,
                   const compile::Resources& resources, const sim::Launch& launch,
                   const Sampling& sampling)
    : program_(program),
      kernel_(blank_profile(program, resources, launch)),
      sampler_(sampling, launch.shape.grid.count(), may_wait_for_blocks(prices)),
      l1_(l1_bytes_of_block(kernel_)),
      grid_workspace_(launch.grid_workspace) {
  for (const auto& routine : program.code().routines) {
    first_sites_.push_back(sites_.size());
    if (!routine) continue;
    rows_ = std::max<std::size_t>(rows_, routine->rows);
    for (std::size_t pc = 0; pc < routine->code.size(); ++pc) {
      if (prices[routine->function][pc].may_spin) spinning_site_ = sites_.size();
      sites_.push_back({routine->code[pc].line, &prices[routine->function][pc]});
    }
  }
  sums_.sites.resize(sites_.size() + 1);
  const auto local = static_cast<double>(resources.local_bytes * launch.shape.block.count());
  local_misses_ = std::max(1 - l1_bytes_of_block(kernel_) / std::max(local, 1.0), 0.0);
}

std::optional<std::uint32_t> Profiler::next_block(bool is_needed) {
  const bool starts_sample = sampler_.starts_sample();
  const auto rank = sampler_.next(is_needed, [this] { return profile().microseconds; });
  if (rank && starts_sample) unscaled_ = sums_;
  return rank;
}

void Profiler::block_started(sim::Resident resident) {
  if (blocks_.size() <= resident.seat) blocks_.resize(resident.seat + 1);
  Block& block = blocks_[resident.seat];
  block.timeline.start((kernel_.shape.block.count() + sim::kWarpSize - 1) / sim::kWarpSize, rows_);
  block.work = 0;
  block.waits = {};
  block.gates.clear();
  for (auto& copies : block.copies) copies.clear();
  l1_.start_block();
}

void Profiler::block_ended(sim::Resident resident) {
  Block& block = blocks_[resident.seat];
  const Timeline::Times& times = block.timeline.meet();
  sums_.times.waiting += times.waiting;
  sums_.times.alone += times.alone;
  sums_.times.tail += times.tail;
  sums_.times.issue += times.issue;
  ++sums_.blocks;
  slowest_ = {later_of(slowest_.waiting, times.waiting), later_of(slowest_.alone, times.alone)};
  sampler_.ended(block.work);
}

void Profiler::barrier_passed(sim::Resident resident, sim::Line /*line*/) {
  blocks_[resident.seat].timeline.meet();
}

// Lanes that leave early wait for the others' rounds of four, and then need rounds of their own.
void Profiler::leave(Loop& loop) {
  const unsigned reruns = loop.remainders & ~loop.turns;
  sums_.sites[loop.first].reruns += reruns;
  sums_.sites[loop.end].reruns -= reruns;
  loop = {};
}

void Profiler::ran(const sim::Stretch& stretch) {
  const auto& [by, routine, first, end] = stretch;
  const std::size_t base = first_sites_[routine->function];
  const double lanes = std::popcount(by.lanes);
  SiteSums* const sums = &sums_.sites[base];
  ++sums[first].runs;
  --sums[end].runs;
  sums[first].lanes += lanes;
  sums[end].lanes -= lanes;

  block_ = &blocks_[by.resident.seat];
  wait_ = &block_->waits[by.warp];
  site_ = &sites_[base + end - 1];
  site_sums_ = &sums[end - 1];
  block_->work += end - first;
  Loop& loop = block_->loops[by.warp];
  if (loop.turns != 0 && (base + first < loop.first || base + first >= loop.end)) leave(loop);
  if (site_->price->is_unrolled) {
    const unsigned remainder = loop.lanes == by.lanes ? 0 : loop.turns % 4;
    loop = {base + routine->code[end - 1].target, base + end, loop.turns + 1, by.lanes,
            loop.remainders | remainder};
  }
  block_->timeline.run(by.warp, {&routine->code[first], end - first}, sites_[base + first].price);
  if (const sim::Instruction& last = routine->code[end - 1]; last.op == sim::Op::matrix) {
    block_->timeline.ran_matrix(routine->matrices[last.target], *site_->price);
    block_->work += kMatrixWork + site_->price->flops;
  }
  if (site_->line) return;
  for (Site& site : std::span(&sites_[base + first], end - first)) site.line = by.line;
}

void Profiler::slept(std::uint32_t nanoseconds) {
  const double cycles = std::min(nanoseconds, 1'000'000U) * h100::kCyclesInMicrosecond / 1000;
  block_->timeline.pause(cycles);
  site_sums_->loads[Unit::latency] += cycles;
}

// A loop that waits for the clock takes ever longer turns, so that a long wait is soon simulated.
std::optional<std::uint64_t> Profiler::clock(bool in_nanoseconds) {
  Timeline& timeline = block_->timeline;
  if (site_->price->watches_clock && wait_->site != site_) *wait_ = {site_, 0, 0, timeline.time()};
  if (site_->price->watches_clock) {
    const double skipped = std::min((timeline.time() - wait_->start)[0] / 64, kLongestSkip);
    timeline.pause(skipped);
    site_sums_->loads[Unit::latency] += skipped;
  }
  return timeline.time()[0] * (in_nanoseconds ? 1000 / h100::kCyclesInMicrosecond : 1);
}

Profiler::Sums Profiler::scaled_sums() const {
  Sums sums = sums_;
  Sums unscaled = unscaled_;
  unscaled.sites.resize(sums.sites.size());
  unscaled.arrays.resize(sums.arrays.size());
  const double times = (static_cast<double>(kernel_.shape.grid.count()) - unscaled.blocks) /
                       (sums.blocks - unscaled.blocks);
  for (std::size_t i = 0; i < sums.sites.size(); ++i)
    scale(sums.sites[i], unscaled.sites[i], times);
  for (std::size_t i = 0; i < sums.arrays.size(); ++i)
    scale(sums.arrays[i], unscaled.arrays[i], times);
  scale(sums.times, unscaled.times, times);
  for (std::size_t i = 1; i < sums.sites.size(); ++i) {
    sums.sites[i].runs += sums.sites[i - 1].runs;
    sums.sites[i].reruns += sums.sites[i - 1].reruns;
    sums.sites[i].lanes += sums.sites[i - 1].lanes;
  }
  return sums;
}

// Gives each site its part of what DRAM moves. Returns how often a warp that waits for L2 waits for
// DRAM too: it has several sectors on their way, and one miss is enough.
double Profiler::add_dram(Sums& sums) const {
  std::vector<ArrayUse> uses;
  double footprint = 0;
  for (std::size_t i = 0; i < arrays_.size(); ++i) {
    const auto& [first, last, block, has_several_blocks] = arrays_[i];
    // What one block has to itself, the blocks that were left out have others like.
    const double copies = has_several_blocks
                              ? 1
                              : footprint_of({sums.arrays[i], 1e30}) /
                                    std::max(footprint_of({sums_.arrays[i], 1e30}), 1.0);
    uses.push_back({sums.arrays[i],
                    copies * static_cast<double>((last - first + 1) * check::kCacheLineBytes)});
    footprint += footprint_of(uses.back());
  }
  std::vector<double> past_l1(uses.size());
  for (std::size_t i = 0; i < sites_.size(); ++i) {
    if (sites_[i].region != nullptr) past_l1[sites_[i].array] += sums.sites[i].past_l1;
  }
  double from_dram = 0;
  double from_l2 = 1;
  std::vector<DramBytes> bytes;
  DramBytes strays;  // of arrays that no site was the last to use
  for (std::size_t i = 0; i < uses.size(); ++i) {
    bytes.push_back(dram_bytes_of(uses[i], footprint));
    from_dram += bytes[i].read;
    from_l2 += uses[i].traffic.read;
    if (past_l1[i] == 0) strays = {strays.needed + bytes[i].needed, strays.moved + bytes[i].moved};
  }
  const double all = std::accumulate(past_l1.begin(), past_l1.end(), 0.0);
  for (std::size_t i = 0; i < sites_.size(); ++i) {
    SiteSums& site = sums.sites[i];
    if (site.past_l1 == 0) continue;
    const DramBytes& own = bytes[sites_[i].array];
    const double share = site.past_l1 / past_l1[sites_[i].array];
    site.counts.memory_bytes = share * own.needed + site.past_l1 / all * strays.needed;
    site.loads[Unit::dram] =
        (share * own.moved + site.past_l1 / all * strays.moved) / h100::kDramRate;
  }
  return std::min(2 * from_dram / from_l2, 1.0);
}

// The size of the code in which the time is spent. What seldom runs adds little to it.
double Profiler::hot_instructions(const Sums& sums) const {
  double issued = 0;
  double squares = 1;
  for (std::size_t i = 0; i < sites_.size(); ++i) {
    issued += sums.sites[i].runs * sites_[i].price->issue;
    squares += sums.sites[i].runs * sums.sites[i].runs * sites_[i].price->issue;
  }
  return issued * issued / squares;
}

// The PTX has no spills, so they are taken to be run as often as the mean of what runs at all.
void Profiler::add_spills(const Sums& sums, LineProfile& line) const {
  double runs = 0;
  const auto live = std::ranges::count_if(sums.sites, [](auto& site) { return site.runs >= 0.5; });
  for (const SiteSums& site : sums.sites) runs += site.runs / static_cast<double>(live);
  const double stores = runs * static_cast<double>(kernel_.resources.spill_stores) / 4;
  const double loads = runs * static_cast<double>(kernel_.resources.spill_loads) / 4;
  line.counts.instructions += stores + loads;
  line.counts.local_requests += stores + loads;
  line.loads[Unit::issue] += (stores + loads) / h100::kSchedulers;
  line.loads[Unit::l1] += stores + loads;
  line.loads[Unit::l2] += stores * (h100::kL2WriteLine + 4 * h100::kL2WriteSector) +
                          loads * local_misses_ * 4 * h100::kL2ReadSector;
}

KernelProfile Profiler::profile() const {
  KernelProfile kernel = kernel_;
  kernel.simulated = sums_.blocks / static_cast<double>(kernel.shape.grid.count());
  Sums sums = scaled_sums();
  const double far = add_dram(sums);
  double queued = 0;
  for (const SiteSums& site : sums.sites) queued += site.loads[Unit::queue];
  const double lopsided = sums.times.issue[1] / std::max(sums.times.issue[0], 1.0);
  const double fetch =
      hot_instructions(sums) > h100::kCachedInstructions ? h100::kUncachedIssue : 1;
  const double longest_queue = queues_.longest(1 / kernel.simulated);

  std::map<std::pair<std::string_view, int>, LineProfile> lines;
  for (std::size_t i = 0; i < sites_.size(); ++i) {
    const auto& [place, price, pattern, region, array] = sites_[i];
    auto& [runs, reruns, lanes, counts, loads, past_l1] = sums.sites[i];
    if (runs < 0.5) continue;
    counts.global_requests *= 1 + reruns / runs;
    counts.instructions += runs * price->issue;
    counts.idle_lanes += (runs * sim::kWarpSize - lanes) * price->issue;
    counts.flops += lanes * price->flops;
    if (price->unit == Unit::tensor) counts.tensor_flops += lanes * price->flops;
    loads[Unit::queue] *= queued > 0 ? longest_queue / queued : 0;
    if (i == spinning_site_ && handovers_.longest() > sums_.blocks / 2 && sums_.blocks > 8) {
      loads[Unit::handover] = handovers_.longest() / kernel.simulated * h100::kHandover;
    }
    loads[Unit::issue] += runs * price->issue / h100::kSchedulers * lopsided * fetch;
    loads[price->unit] += runs * price->cycles * (price->unit < Unit::barriers ? lopsided : 1);
    loads[Unit::latency] += runs * price->latency;

    const std::string_view file =
        place ? std::string_view(program_.module().files.at(place.file)) : "";
    LineProfile& line = lines[{file, +place.number}];
    for (const Count& count : kCounts) line.counts.*count.value += counts.*count.value;
    for (std::size_t unit = 0; unit < kUnitCount; ++unit) line.loads[unit] += loads[unit];
    line.syncs_grid = std::ranges::count(grid_syncs_, place) != 0;
    if (pattern) line.take_worst(pattern->ways, pattern->worst);
  }
  if (kernel.resources.spill_stores != 0) add_spills(sums, lines[{"", 0}]);
  for (auto& [place, line] : lines) {
    line.line = {std::string(place.first), place.second};
    kernel.lines.push_back(std::move(line));
  }
  const auto between = [&](Cycles cycles) { return cycles[0] + far * (cycles[1] - cycles[0]); };
  estimate(kernel,
           {between(sums.times.waiting), between(sums.times.alone), between(sums.times.tail)},
           {between(slowest_.waiting), between(slowest_.alone)});
  return kernel;
}

}  // namespace clinic::cost
