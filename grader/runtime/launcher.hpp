// Runs each launch on the engine, and holds what the host may not see until it has waited.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "engine/engine.hpp"
#include "runtime/arguments.hpp"
#include "runtime/footprint.hpp"
#include "runtime/progress.hpp"

namespace clinic::runtime {

// What has happened on the device since the host last waited for it.
struct Unawaited {
  struct Write {
    wire::Span span;  // of managed memory, as the host has it
    const Buffer* buffer = nullptr;
    std::string kernel;
    sim::Shape shape;
    wire::Trace launch;
  };
  std::string printed;
  wire::Status fault = wire::Status::success;
  std::vector<Write> writes;
};

class Launcher {
 public:
  Launcher(const Settings& settings, engine::Engine& engine, Buffers& buffers, Sites& sites,
           FindingLog& log)
      : settings_(settings), engine_(engine), buffers_(buffers), sites_(sites), log_(log) {}

  // Throws `Stop` if the kernel does not end, or cannot be run.
  wire::Status launch(const wire::Header& header, const wire::Launch& request, Kernel& kernel,
                      std::string_view packed, Unawaited& unawaited);

 private:
  struct Call {
    const wire::Trace& trace;
    Kernel& kernel;
    sim::Shape shape;
    Arguments arguments;

    [[nodiscard]] std::string text() const { return kernel.name + sim::launch_text(shape); }
  };

  bool should_abandon(const Call& call, std::uint64_t blocks_done);
  void add_host_facts(const Call& call, check::Finding& finding);
  void follow_up(const Call& call, const Footprint& footprint, bool clean, Unawaited& unawaited);

  const Settings& settings_;
  engine::Engine& engine_;
  Buffers& buffers_;
  Sites& sites_;
  FindingLog& log_;
  Progress progress_;
  std::uint64_t questions_ = 0;
};

}  // namespace clinic::runtime
