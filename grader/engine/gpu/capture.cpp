#include "engine/gpu/capture.hpp"

#include <fcntl.h>
#include <poll.h>

#include <algorithm>
#include <array>

namespace clinic::engine::gpu {

using support::checked;

Capture::Capture(std::FILE* stream, std::size_t limit) : stream_(stream), limit_(limit) {
  std::array<int, 2> ends{};
  checked(::pipe2(ends.data(), O_CLOEXEC), "pipe2");
  pipe_ = support::Descriptor(ends[0]);
  const support::Descriptor writing(ends[1]);
  checked(::fcntl(pipe_.get(), F_SETFL, O_NONBLOCK), "fcntl");
  checked(::dup2(writing.get(), ::fileno(stream)), "dup2");
  reader_ = std::jthread([this] {
    for (pollfd end{pipe_.get(), POLLIN}; (end.revents & POLLHUP) == 0; ::poll(&end, 1, -1)) {
      const std::scoped_lock lock(mutex_);
      drain();
    }
  });
}

// Closing the pipe ends the thread that reads it.
Capture::~Capture() { ::close(::fileno(stream_)); }

std::string Capture::take() {
  std::fflush(stream_);
  const std::scoped_lock lock(mutex_);
  drain();
  return std::exchange(kept_, {});
}

void Capture::drain() {
  std::array<char, 1 << 14> chunk;
  for (ssize_t got = 0; (got = ::read(pipe_.get(), chunk.data(), chunk.size())) > 0;) {
    kept_.append(chunk.data(), std::min<std::size_t>(got, limit_ - kept_.size()));
  }
}

}  // namespace clinic::engine::gpu
