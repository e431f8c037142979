// Knows a launch that can only do again what the one before it did, as in a loop that times it: the
// same call, with no change to the device's memory in between, of a kernel that had nothing to
// report and read nothing that it wrote. Such a launch is checked without being run.
#pragma once

#include <optional>
#include <utility>

#include "engine/outcome.hpp"
#include "runtime/launch_observer.hpp"
#include "runtime/modules.hpp"

namespace clinic::runtime {

class Repeats {
 public:
  struct Call {
    const Kernel* kernel = nullptr;
    sim::Shape shape;
    std::uint32_t dynamic_shared = 0;
    std::uint64_t stack_bytes = 0;
    std::vector<std::vector<std::byte>> arguments;
    std::uint64_t changes = 0;  // as `Streams` counts them, but for the launches

    bool operator==(const Call&) const = default;
  };

  // Null unless the call is such a repeat.
  [[nodiscard]] const Footprint* footprint_of(const Call& call) const {
    return footprint_ && call == last_ ? &*footprint_ : nullptr;
  }

  // Only a call that has come twice is worth a copy of its footprint.
  void note(const Call& call, const engine::Outcome& outcome, const LaunchObserver& observer,
            const Footprint& footprint) {
    const sim::Code& code = call.kernel->builds.debug()->code();
    const auto is_settled = [](const auto& entry) {
      const LaunchObserver::Use& use = entry.second;
      return !use.is_hosts_too && !(use.read && use.written);
    };
    footprint_.reset();
    if (std::exchange(last_, call) == call &&
        outcome.blocks_done == static_cast<std::uint64_t>(call.shape.grid.count()) &&
        outcome.findings.empty() && outcome.printed.empty() && !code.reads_clock &&
        !code.uses_heap && std::ranges::all_of(observer.uses(), is_settled)) {
      footprint_.emplace().add(footprint);
    }
  }

  void forget() { footprint_.reset(); }

 private:
  Call last_;
  std::optional<Footprint> footprint_;
};

}  // namespace clinic::runtime
