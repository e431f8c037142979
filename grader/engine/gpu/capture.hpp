#pragma once

#include <cstddef>
#include <cstdio>
#include <mutex>
#include <string>
#include <thread>

#include "support/descriptor.hpp"

namespace clinic::engine::gpu {

// Takes over one of this process's standard streams, to which the driver writes for a kernel. All
// past `limit` is read and dropped, so a flood fills no memory and fails no write.
class Capture {
 public:
  Capture(std::FILE* stream, std::size_t limit);
  Capture(const Capture&) = delete;
  Capture& operator=(const Capture&) = delete;
  ~Capture();

  // What was kept since the last call.
  std::string take();

 private:
  void drain();

  std::FILE* stream_;
  std::size_t limit_;
  support::Descriptor pipe_;
  std::mutex mutex_;
  std::string kept_;
  std::jthread reader_;
};

}  // namespace clinic::engine::gpu
