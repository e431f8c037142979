#pragma once

#include <cstddef>
#include <string>

#include <optional>
#include "support/channel.hpp"
#include "support/process.hpp"
#include "support/role.hpp"

namespace clinic::support {

// A process that serves a role. It has a process group of its own, so Ctrl-C reaches only the
// parent, and the whole group is killed with this object. It shares no terminal or pipe with us.
class Child {
 public:
  // `attached`, if any, becomes the child's `Role::kAttachedFd`.
  explicit Child(const Role& role, int attached = -1);

  Channel& channel() { return channel_; }
  [[nodiscard]] pid_t id() const { return process_->id(); }

  // The first `limit` bytes that it wrote to standard output and error since the last call.
  std::string take_output(std::size_t limit) { return output_.take(limit); }

 private:
  Channel channel_;
  Capture output_;
  std::optional<Process> process_;
};

}  // namespace clinic::support
