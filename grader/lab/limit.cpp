#include "lab/limit.hpp"

#include <fmt/core.h>

#include "report/wording/speed_wording.hpp"

namespace clinic::lab {
namespace {

using check::Counts;

double ratio(std::uint64_t amount, std::uint64_t requests) {
  return requests == 0 ? 0 : static_cast<double>(amount) / static_cast<double>(requests);
}

template <class Key, class T>
T entry_or_zero(const std::map<Key, T>& map, const Key& key) {
  const auto found = map.find(key);
  return found == map.end() ? T{} : found->second;
}

std::string conflict_remark(const Counts& counts) {
  const unsigned ways = entry_or_zero(counts.line_requests, counts.conflicts_line).ways;
  return ways < 2 ? ""
                  : fmt::format("There is {} on line {}.", report::conflict_text(ways),
                                counts.conflicts_line);
}

std::string sectors_remark(const Counts& counts) {
  const check::LineRequests line = entry_or_zero(counts.line_requests, counts.sectors_line);
  if (line.sectors <= line.ideal_sectors) return "";
  return fmt::format("A request on line {} touches {:.3g} sectors, where {:.3g} would do.",
                     counts.sectors_line, ratio(line.sectors, line.global_requests),
                     ratio(line.ideal_sectors, line.global_requests));
}

}  // namespace

Limit busiest_accesses(int most) {
  return {"accesses to global and shared memory by the busiest thread", static_cast<double>(most),
          &Counts::busiest_accesses, &Counts::busiest_line};
}

Limit busiest_instructions(int most) {
  return {"instructions run by the busiest thread", static_cast<double>(most),
          &Counts::busiest_work};
}

Limit block_reads(const std::string& buffer, int most_bytes) {
  return {"bytes of " + buffer + " that one block reads from global memory",
          static_cast<double>(most_bytes),
          [buffer](const Counts& counts) { return entry_or_zero(counts.block_read_bytes, buffer); },
          [buffer](const Counts& counts) { return entry_or_zero(counts.read_lines, buffer); }};
}

Limit block_accesses(const std::string& buffer, int most) {
  return {"accesses to " + buffer + " by one block", static_cast<double>(most),
          [buffer](const Counts& counts) { return entry_or_zero(counts.block_accesses, buffer); },
          [buffer](const Counts& counts) { return entry_or_zero(counts.access_lines, buffer); }};
}

Limit loaded_bytes(const std::string& buffer, int most) {
  return {"bytes of " + buffer + " that are read by ordinary loads, and not by asynchronous copies",
          static_cast<double>(most),
          [buffer](const Counts& counts) { return entry_or_zero(counts.loaded_bytes, buffer); },
          [buffer](const Counts& counts) { return entry_or_zero(counts.read_lines, buffer); }};
}

Limit block_barriers(int most) {
  return {"block-wide barriers passed by one block", static_cast<double>(most), &Counts::barriers};
}

Limit total_atomics(int most) {
  return {"atomic operations", static_cast<double>(most), &Counts::atomics, &Counts::atomics_line};
}

Limit total_sectors(int most) {
  return {"sectors of 32 bytes touched by the warps' requests to global memory",
          static_cast<double>(most), &Counts::sectors, &Counts::sectors_line, sectors_remark};
}

Limit bank_conflicts_per_request(double most) {
  return {"extra passes for each request that a warp makes to shared memory", most,
          [](const Counts& counts) { return ratio(counts.bank_conflicts, counts.shared_requests); },
          &Counts::conflicts_line, conflict_remark};
}

Limit shared_passes(int most) {
  return {"passes that the warps make through shared memory", static_cast<double>(most),
          [](const Counts& counts) { return counts.shared_requests + counts.bank_conflicts; },
          &Counts::shared_line, conflict_remark};
}

Limit total_launches(int most) {
  return {"launches", static_cast<double>(most), &Counts::launches, &Counts::launch_line};
}

Limit copied_bytes(int most) {
  return {"bytes copied between the host and the device", static_cast<double>(most),
          &Counts::copied_bytes};
}

Limit host_waits(int most) {
  return {"calls in which the host waits for the device", static_cast<double>(most), &Counts::waits,
          &Counts::wait_line};
}

Limit unoverlapped_bytes(int most) {
  return {"bytes copied while no kernel is free to run", static_cast<double>(most),
          &Counts::unoverlapped_bytes, &Counts::unoverlapped_line};
}

}  // namespace clinic::lab
