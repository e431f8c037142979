// Events made by hand, for testing a checker with no machine.
#pragma once

#include "sim/events.hpp"

namespace clinic::check {

// An access of some lanes, each `stride` bytes after the one before.
struct MadeAccess {
  MadeAccess(const sim::Actors& by, const sim::Region& region, sim::Action action,
             std::uint64_t offset, std::uint64_t stride = 0, unsigned size = 4,
             std::uint64_t value = 0) {
    for (unsigned lane = 0; lane < sim::kWarpSize; ++lane) offsets[lane] = offset + lane * stride;
    values.fill(value);
    access = {.by = by,
              .region = &region,
              .offsets = &offsets,
              .size = size,
              .action = action,
              .values = {&values, &values},
              .reads = action != sim::Action::write,
              .stored = writes(action) ? by.lanes : 0,
              .is_consecutive = stride == size && by.lanes == sim::kAllLanes,
              .breaks = stride == 0 || stride == size ? 0 : sim::kAllLanes};
  }
  MadeAccess(const MadeAccess&) = delete;

  sim::Row offsets{};
  sim::Row values{};
  sim::Access access;
};

}  // namespace clinic::check
