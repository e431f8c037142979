// Makes the profile of a program, or of one call of a lab's function. Its launches are run on the
// optimised build alone, and are not checked.
#pragma once

#include <functional>
#include <map>
#include <set>
#include <string>

#include "engine/engine.hpp"
#include "runtime/arguments.hpp"
#include "runtime/launch_observer.hpp"
#include "runtime/stream_order.hpp"

namespace clinic::runtime {

class Profiling {
 public:
  // Of a launch on a real GPU, in microseconds. It is given the symbol of the kernel.
  using Timer = std::function<std::optional<double>(const std::string&, const engine::Launch&)>;

  // A program's sampling gets thinner for a kernel that it launches again and again. A lab's does
  // not, and its `hopeless` is for the whole call.
  Profiling(const cost::Sampling& sampling, bool is_lab, Timer timer = {})
      : sampling_(sampling), is_lab_(is_lab), timer_(std::move(timer)) {}

  struct Call {
    const Kernel& kernel;
    const sim::Launch& launch;
    const Arguments& arguments;
    const check::SourceLine& line;
    std::uint64_t changes;  // as `Streams` counts them
  };

  // In place of `Engine::launch`. Throws `Stop` if the program seems not to end for want of
  // results.
  engine::Outcome launch(engine::Engine& engine, Buffers& buffers, const Call& call,
                         engine::LaunchOptions options, LaunchObserver& observer, FindingLog& log);

  void issued(const Operation& operation, const check::SourceLine& line);
  void called(const wire::Header& call, Sites& sites);

  // Whether the host has waited since it last gave the device work.
  [[nodiscard]] bool has_waited() const { return wait_.has_value(); }

  [[nodiscard]] bool is_hopeless() const { return profile_.microseconds() > sampling_.hopeless; }
  [[nodiscard]] const cost::Profile& profile() const { return profile_; }

 private:
  struct History {
    double work = 0;
    std::uint64_t launches = 0;

    // Its last sampled launch, and how many of its launches and of the host's changes came by then.
    std::optional<cost::KernelProfile> sample;
    sim::Launch launch;
    std::uint64_t launches_before = 0;
    std::uint64_t changes = 0;
  };

  [[nodiscard]] bool has_sample_for(const History& history, const Call& call) const;

  void follow_data(Buffers& buffers, const Call& call, const LaunchObserver& observer,
                   cost::KernelProfile& launched);
  [[nodiscard]] double transfer_time(std::uint64_t bytes, bool is_pinned, bool to_host) const;

  cost::Sampling sampling_;
  bool is_lab_;
  Timer timer_;
  cost::Profile profile_;
  std::map<std::string, History> kernels_;  // by symbol
  std::set<sim::Address> unknown_;          // the starts of what a sampled launch has written to
  std::uint64_t launches_after_sample_ = 0;
  bool has_pool_ = false;  // which gives its memory back when the host waits

  // A wait costs only if the device is given more work afterwards, and had some before.
  bool is_busy_ = false;
  std::optional<check::SourceLine> wait_;
};

}  // namespace clinic::runtime
