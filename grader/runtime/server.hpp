// Plays the GPU: answers each request of the stand-in runtime.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "runtime/copies.hpp"
#include "runtime/launcher.hpp"
#include "support/message.hpp"

namespace clinic::runtime {

class Server {
 public:
  Server(const Settings& settings, const Built& built, Sites& sites, FindingLog& log);

  [[nodiscard]] int arena_fd() const { return buffers_.arena().fd(); }

  // One message in, and one out. No fault of ours escapes: it stops the program, with the cause.
  std::string answer(std::string_view message);

  // Whether the program was told to end, so that how it ended is not its own doing.
  [[nodiscard]] bool stopped() const { return stopped_; }

  // Where the program crashed, if it said.
  [[nodiscard]] const std::optional<wire::Trace>& crash() const { return crash_; }

  [[nodiscard]] bool has_unshown_printing() const { return !unawaited_.printed.empty(); }

 private:
  struct Answer {
    wire::Reply reply{};
    std::string more;
  };

  Answer dispatch(const wire::Header& call, support::MessageReader& request);
  Answer describe(const wire::Describe& request);
  Answer about_kernel(const wire::Header& call, support::MessageReader& request);
  Answer synchronise();
  void touched(const wire::Header& call, wire::Word address);
  void crashed(const wire::Header& call, support::MessageReader& request);

  Sites& sites_;
  FindingLog& log_;
  engine::Engine engine_;
  Buffers buffers_{engine_.memory(), sites_, log_};
  Modules modules_;
  Copies copies_{buffers_, sites_, log_, engine_.carried()};
  Launcher launcher_;

  Unawaited unawaited_;
  wire::Status fault_ = wire::Status::success;  // that the host has been told of
  std::optional<wire::Trace> crash_;
  bool stopped_ = false;
};

}  // namespace clinic::runtime
