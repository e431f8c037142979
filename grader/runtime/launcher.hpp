// Runs each launch on the engine, and holds what the host may not see until it has waited.
#pragma once

#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "engine/engine.hpp"
#include "runtime/arguments.hpp"
#include "runtime/launch_observer.hpp"
#include "runtime/launch_watch.hpp"
#include "runtime/page_guards.hpp"
#include "runtime/partial_check.hpp"
#include "runtime/repeats.hpp"
#include "runtime/streams.hpp"

namespace clinic::runtime {

// What has happened on the device since the host last waited for it.
struct Unawaited {
  std::string printed;
  wire::Status fault = wire::Status::success;
};

class LabCall;

class Launcher {
 public:
  Launcher(const Settings& settings, engine::Engine& engine, Buffers& buffers, Streams& streams,
           PageGuards& guards, Sites& sites, FindingLog& log, LabCall* lab, PartialCheck* partial)
      : settings_(settings),
        engine_(engine),
        buffers_(buffers),
        streams_(streams),
        guards_(guards),
        sites_(sites),
        log_(log),
        lab_(lab),
        partial_(partial) {}

  // Throws `Stop` if the kernel does not end, or cannot be run, and `EarlyReply` if not yet.
  wire::Status launch(const wire::Header& header, const wire::Launch& request, Kernel& kernel,
                      std::string_view packed, Unawaited& unawaited);

  void device_reset() { repeats_.forget(); }

 private:
  struct Call {
    const wire::Trace& trace;
    Kernel& kernel;
    sim::Shape shape;
    Arguments arguments;

    [[nodiscard]] std::string text() const { return kernel.name + sim::launch_text(shape); }
  };

  sim::Address fresh_grid_workspace();
  wire::Status refuse_if_invalid(const Call& call, const wire::Launch& request);
  sim::Launch launch_for(const Call& call, const wire::Launch& request, std::size_t printed);
  engine::LaunchOptions options_for(const Call& call, LaunchObserver& observer,
                                    BlockSample* sample);
  void log_outcome(const Call& call, const LaunchObserver& observer, std::size_t carried_before,
                   engine::Outcome& outcome);
  void add_host_facts(const Call& call, check::Finding& finding);
  void follow_up(const Call& call, const LaunchObserver& observer, bool clean);
  std::vector<const Buffer*> fill_mirrors(const Call& call, wire::Word thread);
  void copy_from_mirrors(const Call& call, const std::vector<const Buffer*>& mirrored,
                         const LaunchObserver& observer, const Footprint& footprint);

  const Settings& settings_;
  engine::Engine& engine_;
  Buffers& buffers_;
  Streams& streams_;
  PageGuards& guards_;
  Sites& sites_;
  FindingLog& log_;
  LabCall* lab_;
  PartialCheck* partial_;
  LaunchWatch watch_{settings_, buffers_, log_};
  Repeats repeats_;
  std::set<wire::Word> filling_mirrors_;  // the threads that were told to
  sim::Address grid_workspace_ = 0;
};

}  // namespace clinic::runtime
