// What passes between us and a worker. It is told which GPU is its own and whether to wait for it,
// and answers with a survey and then, once that GPU is open, with a reply. After that each request
// gets one reply. Buffers travel apart, in shared memory.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <tuple>
#include <vector>

#include "engine/gpu/gpu.hpp"

namespace clinic::engine::gpu {

struct Parameter {
  std::uint64_t bits = 0;
  bool is_offset = false;  // into the launch's image; the kernel is given the address
};

// The images of a request's launches lie end to end.
struct PackedLaunch {
  sim::Shape shape;
  std::uint32_t dynamic_shared = 0;
  std::size_t image_size = 0;
  std::vector<Parameter> parameters;

  static auto fields(auto& self) {
    return std::tie(self.shape, self.dynamic_shared, self.image_size, self.parameters);
  }
};

// With no launches, it asks only whether the kernel loads and what it needs.
struct Request {
  std::string cubin;
  std::string kernel_name;
  bool timed = false;
  std::size_t slot = 0;
  std::vector<PackedLaunch> launches;

  static auto fields(auto& self) {
    return std::tie(self.cubin, self.kernel_name, self.timed, self.slot, self.launches);
  }
};

// What a kernel takes of the GPU, beside what the GPU has for one block.
struct Needs {
  int registers = 0;  // a thread
  int static_shared = 0;
  int most_threads = 0;
  int shared_available = 0;
};

struct LaunchLog {
  std::string printed;
  float microseconds = 0;

  static auto fields(auto& self) { return std::tie(self.printed, self.microseconds); }
};

struct Reply {
  int error = 0;        // a CUresult
  std::string problem;  // set with `error`: the call that failed, and how
  std::string said;     // by the driver, which is where a failed `assert` speaks
  bool spent = false;   // the worker must not be used again
  Needs needs;
  std::vector<LaunchLog> traces;  // of each launch that was started
  std::string trouble;  // set with an `error` that is the GPU's own: "busy", "out of memory"

  static auto fields(auto& self) {
    return std::tie(self.error, self.problem, self.said, self.spent, self.needs, self.traces,
                    self.trouble);
  }
};

}  // namespace clinic::engine::gpu
