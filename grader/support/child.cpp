#include "support/child.hpp"

#include <mutex>

namespace clinic::support {

Child::Child(const Role& role, int attached) {
  // A start takes several descriptors for a moment, which many at once could run out of.
  static std::mutex starting;
  const std::lock_guard lock(starting);
  auto [ours, theirs] = Channel::make_pair();
  channel_ = std::move(ours);
  const Descriptor nothing = empty_input();
  CommandLine command{.words = {"clinic", Role::kFlag, role.name()},
                      .program = "/proc/self/exe",
                      .redirections = {{STDIN_FILENO, nothing.get()},
                                       {STDOUT_FILENO, output_.fd()},
                                       {STDERR_FILENO, output_.fd()},
                                       {Role::kChannelFd, theirs.fd()}},
                      .own_group = true};
  if (attached >= 0) command.redirections.push_back({Role::kAttachedFd, attached});
  process_.emplace(command);
}

}  // namespace clinic::support
