#include "check/counter.hpp"

#include <algorithm>

#include "check/request.hpp"

namespace clinic::check {
namespace {

using sim::Lanes;

// The count that the optimised build keeps of its printf calls is ours, and not the kernel's cost.
bool is_print_counter(const sim::Region& region) {
  return region.size == sizeof(unsigned) && region.name == "_ZZ18__clinic_may_printvE5calls";
}

// The line with most of the metric, on that buffer or else on all; 0 if no line has any.
int costliest(const Counts& counts, const std::function<std::uint64_t(const Metrics&)>& metric,
              std::string_view buffer = {}) {
  std::map<int, std::uint64_t> by_line{{0, 0}};
  for (const auto& [site, metrics] : counts.by_site) {
    if (buffer.empty() || site.second == buffer) by_line[site.first] += metric(metrics);
  }
  return std::ranges::max_element(by_line, {}, [](auto entry) { return entry.second; })->first;
}

}  // namespace

void Counter::launch_started(const sim::Program& /*program*/, const sim::Memory& /*memory*/,
                             const sim::Launch& launch) {
  block_threads_ = launch.shape.block.count();
}

void Counter::block_started(sim::Resident resident) {
  if (running_.size() <= resident.seat) running_.resize(resident.seat + 1);
  const std::vector<std::uint64_t> zeros(block_threads_);
  running_[resident.seat] = {zeros, zeros};
}

void Counter::block_ended(sim::Resident resident) {
  const BlockCounts& block = running_[resident.seat];
  const auto raise = [](std::uint64_t& most, std::uint64_t value) { most = std::max(most, value); };
  raise(counts_.busiest_work, std::ranges::max(block.work));
  raise(counts_.busiest_accesses, std::ranges::max(block.accesses));
  raise(counts_.barriers, block.barriers);
  for (const auto& [region, metrics] : block.by_buffer) {
    raise(counts_.block_read_bytes[region->name], metrics.read_bytes);
    raise(counts_.block_accesses[region->name], metrics.accesses);
    counts_.loaded_bytes[region->name] += metrics.read_bytes - metrics.copied_bytes;
  }
}

void Counter::barrier_passed(sim::Resident resident, sim::Line /*line*/) {
  ++running_[resident.seat].barriers;
}

void Counter::worked(const sim::Actors& by, std::uint64_t instructions) {
  counts_.work += instructions * std::popcount(by.lanes);
  std::uint64_t* work = &running_[by.resident.seat].work[by.thread(0).rank];
  for (const unsigned lane : Lanes(by.lanes)) work[lane] += instructions;
}

void Counter::accessed(const sim::Access& access) {
  if (!access.of_copy) count(access);
}

void Counter::copy_started(const sim::Copy& copy) {
  if (copy.from.by.lanes != 0) count(copy.from);
  count(copy.to);
}

void Counter::count(const sim::Access& access) {
  const sim::Region& region = *access.region;
  if (region.space == sim::Region::Space::constant || is_print_counter(region) ||
      sim::is_toolkits(region)) {
    return;
  }
  const sim::Actors& by = access.by;
  BlockCounts& block = running_[by.resident.seat];
  for (const unsigned lane : Lanes(by.lanes)) ++block.accesses[by.thread(lane).rank];

  const std::uint64_t threads = std::popcount(by.lanes);
  Metrics& site = counts_.by_site[{static_cast<int>(by.line.number), region.name}];
  site.accesses += threads;
  if (is_atomic(access.action)) site.atomics += threads;
  LineRequests& line = counts_.line_requests[static_cast<int>(by.line.number)];
  if (region.space == sim::Region::Space::shared) {
    const Passes passes = passes_of(access);
    ++site.shared_requests;
    site.bank_conflicts += passes.conflicts;
    line.ways = std::max(line.ways, passes.ways);
    return;
  }
  const std::uint64_t read_bytes = access.reads ? threads * access.size : 0;
  ++site.global_requests;
  const unsigned sectors = sectors_of(access);
  site.sectors += sectors;
  ++line.global_requests;
  line.sectors += sectors;
  line.ideal_sectors +=
      std::min<std::uint64_t>(sectors, (threads * access.size + kSectorBytes - 1) / kSectorBytes);
  site.read_bytes += read_bytes;
  BufferCounts& buffer = block.by_buffer[&region];
  buffer.accesses += threads;
  buffer.read_bytes += read_bytes;
  if (access.of_copy) buffer.copied_bytes += read_bytes;
}

Counts Counter::counts() const {
  Counts counts = counts_;
  for (const auto& [site, metrics] : counts_.by_site) {
    for (const Metric& metric : kMetrics) counts.*metric.value += metrics.*metric.value;
  }
  counts.busiest_line = costliest(
      counts, [](const Metrics& site) { return site.global_requests + site.shared_requests; });
  counts.atomics_line = costliest(counts, &Metrics::atomics);
  counts.shared_line = costliest(counts, &Metrics::shared_requests);
  counts.sectors_line = costliest(counts, &Metrics::sectors);
  counts.conflicts_line = costliest(counts, &Metrics::bank_conflicts);
  for (const auto& [buffer, most] : counts_.block_accesses) {
    counts.read_lines[buffer] = costliest(counts, &Metrics::read_bytes, buffer);
    counts.access_lines[buffer] = costliest(counts, &Metrics::accesses, buffer);
  }
  return counts;
}

}  // namespace clinic::check
