// What a block has begun and not finished: arrivals at barriers, and copies on their way.
#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "sim/events.hpp"

namespace clinic::sim::machine {

// The warps that have arrived at a numbered barrier without waiting there.
struct EarlyArrivals {
  Mask warps = 0;
  std::uint32_t count = 0;  // of threads, as they gave it
};

// On a GPU all of this is in the object's own 8 bytes, in a form that no program may rely on.
struct Mbarrier {
  Address address = 0;
  std::uint32_t expected = 0;
  std::uint32_t pending = 0;
  std::uint32_t parity = 0;

  // None, or a serial for each thread. Its copies below that belong to this phase, or to one that
  // has ended and that nobody has waited for yet.
  std::vector<std::uint32_t> tied;
  std::vector<std::uint32_t> due;
};

struct PendingCopy {
  Row from{};  // these two are offsets
  Row to{};
  Row bytes{};
  std::array<Row, 2> values{};
  Actors by;  // the lanes whose part has not landed
  Mask readers = 0;
  const Region* source = nullptr;
  Region* destination = nullptr;
  unsigned size = 4;
  std::uint32_t serial = 0;
  std::vector<Unwritten> unwritten;  // none, or two for each lane, as `values`
};

struct Pending {
  std::array<EarlyArrivals, kNumberedBarriers> early;
  std::vector<Mbarrier> mbarriers;  // by gate, from `kNumberedBarriers`

  // Of the block, when its threads were first all waiting with nothing changed since.
  std::uint64_t stalled_steps = 0;
  std::uint64_t stalled_changes = 0;
  std::uint32_t stalls = 0;

  std::uint32_t serial = 0;                      // of the next copy
  std::vector<std::vector<PendingCopy>> copies;  // by warp
  std::vector<std::vector<std::uint32_t>>
      commits;  // by thread: the serial at the end of each group
};

}  // namespace clinic::sim::machine
