// One run of a launch on the simulator, watched by the checkers.
#pragma once

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "check/race.hpp"

namespace clinic::check {

// Whether the caller takes the value at that offset for a result.
using OutputTest = std::function<bool(const sim::Region& region, std::uint64_t offset)>;

struct Options {
  enum class Checks {
    all,
    all_but_races,
    atomic_order,  // only which atomics read what others change, with nothing between them
    alignment,     // for optimised code, in which any other fault may be the optimiser's
    strays,        // for that where nothing else runs: every bad address, and how the launch ends
  };
  Checks checks = Checks::all;
  OutputTest is_output;

  // Unwritten values that launches have left in memory. Each is a finding only once it is used.
  std::vector<Finding>* carried = nullptr;

  std::vector<sim::Observer*> observers;  // they hear of each event before the checkers do
  RaceListener on_race;

  // With this and the launch's journal, regions are screened for races. With `threads` as well, a
  // large launch runs on so many. Neither happens unless each of the observers has a twin.
  ScreenPlan* screen_plan = nullptr;
  unsigned threads = 0;

  // A long launch tells this now and then of all that it has found so far.
  std::function<void(std::vector<Finding>)> on_findings;

  // Whether it looks for all the faults of a debug build, races apart.
  [[nodiscard]] bool checks_kernel() const {
    return checks == Checks::all || checks == Checks::all_but_races;
  }
  [[nodiscard]] RaceChecker::Finds races_wanted() const {
    using enum RaceChecker::Finds;
    return checks == Checks::all ? races : checks == Checks::atomic_order ? atomics : nothing;
  }
};

struct Inspection {
  sim::Ending ending;
  std::vector<Finding> findings;  // each cause once, and before what it can lead to
  std::vector<Finding> notes;
  GpuFault gpu_fault = GpuFault::none;
  std::optional<SourceLine> lone_mask;
};

// `debug_build` is the same kernel with its debug information, or else `program` again.
Inspection inspect(const sim::Program& program, const sim::Program& debug_build,
                   sim::Memory& memory, const sim::Launch& launch, const Options& options);

// The checkers other than `RaceChecker`, each in the file of its name.
std::unique_ptr<Checker> barrier_checker(bool only_failures);
std::unique_ptr<Checker> bounds_checker(bool only_alignment);
std::unique_ptr<Checker> copy_checker(RaceListener on_race);
std::unique_ptr<Checker> ending_checker();
std::unique_ptr<Checker> matrix_checker();
std::unique_ptr<Checker> numbers_checker();
std::unique_ptr<Checker> stale_load_checker();
std::unique_ptr<Checker> unwritten_checker(sim::Memory& memory, const Options& options);

}  // namespace clinic::check
