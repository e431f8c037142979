// What one launch of the optimised build costs, or all the launches and copies of a host function.
#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <string>

namespace clinic::check {

// An access is to global or shared memory.
struct Metrics {
  std::uint64_t work = 0;  // instructions, summed over all threads
  std::uint64_t busiest_work = 0;
  std::uint64_t accesses = 0;
  std::uint64_t busiest_accesses = 0;
  std::uint64_t atomics = 0;
  std::uint64_t barriers = 0;  // passed by the block that passes most

  std::uint64_t global_requests = 0;  // one for each warp and instruction
  std::uint64_t sectors = 0;          // of 32 bytes, touched by those requests
  std::uint64_t read_bytes = 0;       // by those requests
  std::uint64_t shared_requests = 0;
  std::uint64_t bank_conflicts = 0;  // extra passes that those requests need

  // Of host code.
  std::uint64_t launches = 0;
  std::uint64_t waits = 0;
  std::uint64_t copied_bytes = 0;
  std::uint64_t unoverlapped_bytes = 0;
};

struct Metric {
  std::uint64_t Metrics::*value;
  const char* name;   // in JSON
  const char* label;  // on the terminal; null if it is not shown there
};

// Whatever sums, shows or stores the metrics goes by this list.
inline constexpr std::array<Metric, 15> kMetrics{{
    {&Metrics::work, "work", "instructions, all threads"},
    {&Metrics::busiest_work, "busiest_work", "instructions, busiest thread"},
    {&Metrics::accesses, "accesses", "memory accesses, all threads"},
    {&Metrics::busiest_accesses, "busiest_accesses", "memory accesses, busiest thread"},
    {&Metrics::atomics, "atomics", "atomics"},
    {&Metrics::barriers, "barriers", "barriers, busiest block"},
    {&Metrics::global_requests, "global_requests", nullptr},
    {&Metrics::sectors, "sectors", "32-byte sectors of global memory"},
    {&Metrics::read_bytes, "read_bytes", nullptr},
    {&Metrics::shared_requests, "shared_requests", nullptr},
    {&Metrics::bank_conflicts, "bank_conflicts", "bank conflicts"},
    {&Metrics::launches, "launches", "launches"},
    {&Metrics::waits, "waits", "waits for the device"},
    {&Metrics::copied_bytes, "copied_bytes", "bytes copied to or from the host"},
    {&Metrics::unoverlapped_bytes, "unoverlapped_bytes", "of those, with no kernel beside them"},
}};

// How wasteful one line's requests are.
struct LineRequests {
  std::uint64_t global_requests = 0;
  std::uint64_t sectors = 0;
  std::uint64_t ideal_sectors = 0;
  unsigned ways = 1;  // of its worst bank conflict
};

// The launch's totals, and where they come from. A lab's limits read these.
struct Counts : Metrics {
  // The metrics of accesses, by source line and by the name of the buffer or array.
  std::map<std::pair<int, std::string>, Metrics> by_site;
  std::map<int, LineRequests> line_requests;

  // By buffer: the most bytes that any one block reads from it, and the most accesses that it
  // makes.
  std::map<std::string, std::uint64_t> block_read_bytes;
  std::map<std::string, std::uint64_t> block_accesses;

  std::uint64_t local_bytes = 0;  // that the assembler gives each thread

  // By buffer: the bytes that the launch reads from it other than by asynchronous copies.
  std::map<std::string, std::uint64_t> loaded_bytes;

  // The costliest lines of `by_site`, to blame when a budget is broken; 0 where there is none.
  int busiest_line = 0;  // makes the most requests
  int sectors_line = 0;
  int conflicts_line = 0;
  std::map<std::string, int> read_lines;  // by buffer
  std::map<std::string, int> access_lines;
  int atomics_line = 0;
  int shared_line = 0;
  int wait_line = 0;
  int launch_line = 0;
  int unoverlapped_line = 0;
};

}  // namespace clinic::check
