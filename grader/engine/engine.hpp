// The simulated GPU under `grade`, `trace` and `check`: memory that lasts, and launches on it.
//
// A launch has up to three runs, and only the first changes memory:
//   debug      the debug build, with every checker;
//   reversed   the same in the opposite order of threads, where a lock, a flag or
//              `__activemask()` could hide a race;
//   optimised  the optimised build, for its costs, the alignment of its wider accesses, and the
//              stack that a recursion takes.
// A launch that is profiled has the last, which then changes memory. With all checks, a few of its
// blocks then have the first.
#pragma once

#include <functional>
#include <map>
#include <vector>

#include "check/inspection.hpp"
#include "cost/sampler.hpp"
#include "engine/kernel.hpp"
#include "engine/outcome.hpp"

namespace clinic::engine {

struct LaunchOptions {
  std::uint64_t schedule = 0;  // as in `sim::Launch`
  check::Options::Checks checks = check::Options::Checks::all;
  bool may_reverse = true;
  bool may_optimise = true;
  bool count = false;
  std::function<bool(std::uint64_t blocks_done)> abandon;  // polled; true leaves it `unjudged`
  check::OutputTest is_output;

  // A run that has observers is always made, once the debug run has finished.
  std::map<check::Run, std::vector<sim::Observer*>> observers;
  check::RaceListener on_race;

  // The optimised build's run starts any variable that is its alone afresh, and then calls this.
  std::function<void(const sim::Program&, sim::Memory&)> fill_variables;

  std::optional<cost::Sampling> sampling;  // With this, the launch is profiled.

  // These two as in `check::Options`.
  unsigned threads = 0;
  std::function<void(std::vector<check::Finding>)> on_findings;
};

// For a launch whose work is known to follow from its shape and its buffers' elements.
sim::Limits limits_by_size(const sim::Shape& shape, std::uint64_t elements,
                           std::uint64_t block_work = 0);

// In place of that limit for all blocks, where a lab's launch is profiled.
inline constexpr std::uint64_t kMostProfiledWork = 1'000'000'000;

// For any other. No block may take more than so many steps; 0 is no limit.
sim::Limits limits_by_steps(std::uint64_t block_steps);

class Engine {
 public:
  sim::Memory& memory() { return memory_; }

  // The unwritten values that launches have stored, as `sim::Origin::Kind::carried` numbers them.
  std::vector<check::Finding>& carried() { return carried_; }

  // The kernel's variables must be in memory, and the launch must be one that a GPU would start.
  Outcome launch(const Kernel& kernel, sim::Launch launch, const LaunchOptions& options);

 private:
  sim::Memory memory_;
  std::vector<check::Finding> carried_;
};

}  // namespace clinic::engine
