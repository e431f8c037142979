// Plays the GPU: answers each request of the stand-in runtime.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>

#include "runtime/allocations.hpp"
#include "runtime/copies.hpp"
#include "runtime/events.hpp"
#include "runtime/host_memory.hpp"
#include "runtime/lab_call.hpp"
#include "runtime/launcher.hpp"
#include "support/message.hpp"

namespace clinic::runtime {

class Server {
 public:
  Server(const Settings& settings, const Built& built, Sites& sites, FindingLog& log,
         const LabCase* lab = nullptr);

  const Arena& arena() { return buffers_.arena(); }
  LabCall& lab() { return *lab_; }

  // One message in, and one out. No fault of ours escapes: it stops the program, with the cause.
  std::string answer(std::string_view message);

  // Whether the program was told to end, so that how it ended is not its own doing.
  [[nodiscard]] bool stopped() const { return stopped_; }

  struct Crash {
    wire::Trace trace;
    int signal = 0;
    bool is_explained = false;  // by a finding
  };
  // If the program told of one.
  [[nodiscard]] const std::optional<Crash>& crash() const { return crash_; }

  // What kernels printed, and the program was told to print as it stopped.
  std::string take_printed() { return std::move(last_printed_); }

  // Adds what can be judged only once the program has come to its own end.
  void program_ended();

 private:
  struct Answer {
    wire::Reply reply{};
    std::string more;
    std::string printed;
  };

  Answer dispatch(const wire::Header& call, support::MessageReader& request);
  Answer describe(const wire::Describe& request);
  Answer about_kernel(const wire::Header& call, support::MessageReader& request);
  wire::Reply about_streams(const wire::Header& call, support::MessageReader& request);
  Answer name_error(int error);
  void reset(const wire::Header& call);
  std::string reveal();

  Sites& sites_;
  FindingLog& log_;
  const Settings& settings_;
  Profiling* profiling_;
  engine::Engine engine_;
  Buffers buffers_;
  Modules modules_;
  Streams streams_;
  Events events_{streams_, sites_, log_};
  HostMemory host_{buffers_, streams_, log_};
  Allocations allocations_{buffers_, streams_, host_.guards()};
  std::unique_ptr<LabCall> lab_;           // null in `check`
  std::unique_ptr<PartialCheck> partial_;  // null without `--sample`
  Copies copies_{buffers_, streams_,          host_.guards(), sites_,
                 log_,     engine_.carried(), lab_.get(),     partial_.get()};
  Launcher launcher_;

  Unawaited unawaited_;
  wire::Status fault_ = wire::Status::success;  // that the host has been told of
  std::optional<Crash> crash_;
  std::string last_printed_;
  std::map<int, std::string> error_names_;
  bool stopped_ = false;
};

}  // namespace clinic::runtime
