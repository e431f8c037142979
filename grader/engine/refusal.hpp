// The launches that a GPU does not start.
#pragma once

#include <optional>

#include "check/finding.hpp"
#include "sim/target.hpp"

namespace clinic::engine {

struct KernelLimits {
  std::uint64_t registers = 0;                               // of each thread
  std::uint64_t bound_threads = sim::kTarget.block_threads;  // by its `__launch_bounds__`
  std::uint64_t dynamic_shared = 0;                          // the most bytes that it may be given

  [[nodiscard]] std::uint64_t most_threads() const;
};

std::optional<check::Finding> refusal_of(const sim::Shape& shape, std::uint64_t dynamic_shared,
                                         const KernelLimits& limits);

// For a cooperative launch that `refusal_of` accepts. `shared` is a block's bytes, static and
// dynamic.
std::optional<check::Finding> refusal_to_cooperate(const sim::Shape& shape, std::uint64_t shared,
                                                   const KernelLimits& limits);

}  // namespace clinic::engine
