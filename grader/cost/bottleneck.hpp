// What holds a kernel back most, as data. `report` puts it into words.
#pragma once

#include "cost/profile.hpp"

namespace clinic::cost {

enum class Cause {
  few_blocks,
  few_warps,  // on each multiprocessor, though all have some
  few_threads,
  single_file,
  small_blocks,  // so many that starting them takes the time
  uneven_blocks,
  occupancy,
  narrow_loads,  // too few bytes are on their way at once
  dependent_chain,
  scattered,
  rereading,
  bandwidth,
  bank_conflicts,
  unstaged_tiles,  // The tensor cores' operands come straight from global memory.
  tile_conflicts,  // among the rows of those operands, in shared memory
  shared_traffic,
  warp_calls,  // shuffles, fences and reads of constant memory
  local_memory,
  spills,
  contention,
  atomics,  // so many, though they do not meet
  barriers,
  serial_calls,  // printf and malloc
  idle_lanes,
  doubles,
  tensor_cores,
  special_functions,
  instructions,
  arithmetic,
  launches,

  // Of the host's calls.
  waits,
  transfers,
  device_copies,
  allocations,
  other_calls,
};

// It points into the profile that it is of. Either may be null.
struct Bottleneck {
  Cause cause = Cause::launches;
  const KernelProfile* kernel = nullptr;
  const LineProfile* line = nullptr;
  const HostCost* calls = nullptr;
  const Profile* whole = nullptr;  // where it is not of one kernel alone

  [[nodiscard]] check::SourceLine place() const {
    return calls != nullptr ? calls->line : line != nullptr ? line->line : check::SourceLine{};
  }
};

Bottleneck bottleneck_of(const KernelProfile& kernel);

// Of its dearest kernel, or of the host's calls if they take longer.
Bottleneck bottleneck_of(const Profile& profile);

}  // namespace clinic::cost
