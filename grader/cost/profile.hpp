// Where a program's time would go on an H100: by kernel, by line, and in the host's calls. Its
// names come from the user's source: escape them on output.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "check/finding.hpp"
#include "compile/diagnostics.hpp"

namespace clinic::cost {

// Each is for one whole launch. A request is one instruction of one warp; an atomic is none.
struct Tally {
  double instructions = 0;  // of warps, as the GPU issues them
  double idle_lanes = 0;    // summed over those
  double flops = 0;
  double tensor_flops = 0;  // those of them that the tensor cores do, with integers too
  double global_requests = 0;
  double sectors = 0;
  double ideal_sectors = 0;  // if the bytes of each request lay together
  double global_bytes = 0;   // that lanes load and store
  double shared_requests = 0;
  double bank_conflicts = 0;
  double local_requests = 0;
  double constant_reads = 0;     // of different addresses, by the lanes of one request
  double atomics = 0;            // of lanes
  double contended_atomics = 0;  // of those, on an address that another lane has just used
  double memory_bytes = 0;  // that must come from global memory or go there, whatever is cached
};

struct Count {
  double Tally::*value;
  const char* name;  // in JSON
};

// Whatever sums or stores a tally goes by this list.
inline constexpr std::array<Count, 15> kCounts{{
    {&Tally::instructions, "instructions"},
    {&Tally::idle_lanes, "idle_lanes"},
    {&Tally::flops, "flops"},
    {&Tally::tensor_flops, "tensor_flops"},
    {&Tally::global_requests, "global_requests"},
    {&Tally::sectors, "sectors"},
    {&Tally::ideal_sectors, "ideal_sectors"},
    {&Tally::global_bytes, "global_bytes"},
    {&Tally::shared_requests, "shared_requests"},
    {&Tally::bank_conflicts, "bank_conflicts"},
    {&Tally::local_requests, "local_requests"},
    {&Tally::constant_reads, "constant_reads"},
    {&Tally::atomics, "atomics"},
    {&Tally::contended_atomics, "contended_atomics"},
    {&Tally::memory_bytes, "memory_bytes"},
}};

// What can set a kernel's pace. Those up to `port` are a multiprocessor's own.
enum class Unit : std::uint8_t {
  issue,
  integer,
  doubles,
  tensor,
  special,  // reciprocals, roots, transcendental functions and conversions
  barriers,
  l1,  // shared memory too
  block_starts,
  port,  // from a multiprocessor to L2
  l2,
  dram,
  queue,     // what goes one at a time: atomics on one address, printf and malloc
  handover,  // from each block to the next, which waits for it
  latency,
  launch,
};
inline constexpr std::size_t kUnitCount = 15;

// An amount for each unit.
struct Loads : std::array<double, kUnitCount> {
  using array::operator[];
  double& operator[](Unit unit) { return (*this)[static_cast<std::size_t>(unit)]; }
  double operator[](Unit unit) const { return (*this)[static_cast<std::size_t>(unit)]; }
};

// The most wasteful that any warp made from one line.
struct Request {
  sim::Shape shape;
  sim::Actors by;
  std::string array;
  bool is_shared = false;
  std::uint64_t element_size = 0;
  sim::Action action = sim::Action::read;
  unsigned size = 4;
  std::vector<std::uint64_t> offsets;  // by lane
  unsigned cost = 0;                   // sectors of global memory, or bank conflicts
  double waste = 0;                    // times what it needs
};

struct LineProfile {
  check::SourceLine line;  // number 0 for what belongs to no line
  Tally counts;
  unsigned ways = 1;  // of its worst bank conflict
  Loads loads{};      // microseconds, if that unit were all that took time
  double share = 0;   // of the kernel's time
  std::optional<Request> worst;
  bool syncs_grid = false;

  void take_worst(unsigned other_ways, const std::optional<Request>& other);
};

struct Occupancy {
  enum class Limit { none, registers, shared_memory, small_blocks, large_blocks };
  std::uint64_t blocks = 0;  // that fit on a multiprocessor
  double share = 0;          // of the warps that it can hold
  Limit limit = Limit::none;
};

// Figures are the mean of its launches.
struct KernelProfile {
  std::string symbol;  // as the PTX spells it
  std::string name;
  std::uint64_t launches = 1;
  sim::Shape shape;  // these five are of the slowest launch
  std::uint64_t shared_bytes = 0;
  Occupancy occupancy;
  bool is_uneven = false;  // one block takes longer than all the others' waves
  double slowest_microseconds = 0;
  compile::Resources resources;

  bool varies = false;         // Its launches' estimates are far apart.
  double simulated = 1;        // the share of blocks, at the least
  bool reads_unknown = false;  // data that blocks which were left out would have written

  Tally counts;
  std::vector<LineProfile> lines;  // by file and number
  Loads loads{};
  double microseconds = 0;
  std::optional<double> measured;  // microseconds of its first launch, on a real GPU

  [[nodiscard]] bool is_sampled() const { return simulated < 1; }
  [[nodiscard]] double total_microseconds() const {
    return microseconds * static_cast<double>(launches);
  }

  // Takes in other launches of the same kernel.
  void add(const KernelProfile& other);
};

// The host's calls of one kind from one line, launches apart.
struct HostCost {
  enum class Kind { wait, transfer, device_copy, allocation, other };
  Kind kind = Kind::wait;
  check::SourceLine line;
  std::uint64_t calls = 0;
  std::uint64_t bytes = 0;
  double microseconds = 0;
};

struct Profile {
  std::vector<KernelProfile> kernels;  // in the order of their first launches
  std::vector<HostCost> host;

  void add(const KernelProfile& launch);
  void add(const HostCost& call);

  [[nodiscard]] double microseconds() const;  // as if nothing overlapped
  [[nodiscard]] bool is_sampled() const;
};

}  // namespace clinic::cost
