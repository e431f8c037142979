#include "trace/survey.hpp"

#include <algorithm>

#include "check/request.hpp"

namespace clinic::trace {
namespace {

using Space = sim::Region::Space;

check::Site site_of(const check::ThreadAccess& access) {
  return {
      {"", static_cast<int>(access.line.number)}, {}, check::Threads{access.thread}, access.action};
}

}  // namespace

Survey::Survey(const sim::Shape& shape)
    : block_threads_(shape.block.count()), accesses_(shape.threads()) {}

void Survey::accessed(const sim::Access& access) {
  const sim::Region& region = *access.region;
  if (region.space == Space::constant) return;
  const bool is_buffer = region.space == Space::global && region.element_size != 0;
  for (const unsigned lane : sim::Lanes(access.by.lanes)) {
    const sim::Thread thread = access.by.thread(lane);
    ++accesses_[std::size_t{thread.block} * block_threads_ + thread.rank];
    if (!is_buffer || !writes(access.action)) continue;
    const std::uint64_t offset = (*access.offsets)[lane];
    for (auto at = offset - offset % region.element_size; at < offset + access.size;
         at += region.element_size) {
      writers_[region.start + at] = {thread, access.by.line, access.action};
    }
  }
}

void CostliestRequests::accessed(const sim::Access& access) {
  const sim::Region& region = *access.region;
  if (region.space == Space::constant) return;
  const unsigned cost =
      region.space == Space::shared ? check::bank_conflicts_of(access) : check::sectors_of(access);
  const int line = access.by.line.number;
  Request& kept = costliest_[{line, writes(access.action), region.start}];
  if (std::pair(cost, std::popcount(access.by.lanes)) >
      std::pair(kept.cost, std::popcount(kept.by.lanes))) {
    kept = {.by = access.by,
            .array = arrays_.find(region.start, access.by.resident.block),
            .action = access.action,
            .size = access.size,
            .offsets = {access.offsets->begin(), access.offsets->end()},
            .cost = cost};
  }
}

void Survey::blame(sim::Address address, sim::Thread owner, check::Finding& finding) const {
  finding.element = {address};
  finding.sites = {{.threads = check::Threads{owner}}};
  if (const auto writer = writers_.find(address); writer != writers_.end()) {
    finding.sites[0] = site_of(writer->second);
  } else if (const auto neighbour = nearest_writer(address)) {
    // A thread that does write its element shows what this one's owner leaves out.
    finding.sites.push_back(site_of(*neighbour));
  }
}

std::optional<check::ThreadAccess> Survey::nearest_writer(sim::Address address) const {
  const auto after = writers_.lower_bound(address);
  if (after == writers_.begin()) return std::nullopt;
  const auto& [before, writer] = *std::prev(after);
  return sim::slot_of(before) == sim::slot_of(address) ? std::optional(writer) : std::nullopt;
}

sim::Thread Survey::busiest() const {
  const auto id =
      static_cast<std::uint32_t>(std::ranges::max_element(accesses_) - accesses_.begin());
  return {id / block_threads_, id % block_threads_};
}

std::vector<Request> CostliestRequests::by_line() const {
  std::vector<Request> requests;
  for (const auto& [site, request] : costliest_) requests.push_back(request);
  return requests;
}

}  // namespace clinic::trace
