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

struct PackedAddress {
  std::string variable;  // empty for the launch's image
  std::uint64_t offset = 0;

  static auto fields(auto& self) { return std::tie(self.variable, self.offset); }
};

// Any kind of `Step`.
struct PackedStep {
  enum class Kind { copy, fill, pointer, kernel, wait };
  struct Pointer {
    std::size_t argument = 0;
    std::size_t offset = 0;
    PackedAddress target;

    static auto fields(auto& self) { return std::tie(self.argument, self.offset, self.target); }
  };
  Kind kind = Kind::copy;
  PackedAddress to;
  PackedAddress from;  // or the pointer to store
  std::uint64_t size = 0;
  std::uint8_t value = 0;

  std::string kernel;
  sim::Shape shape;
  std::uint32_t dynamic_shared = 0;
  std::vector<std::string> arguments;
  std::vector<Pointer> pointers;

  static auto fields(auto& self) {
    return std::tie(self.kind, self.to, self.from, self.size, self.value, self.kernel, self.shape,
                    self.dynamic_shared, self.arguments, self.pointers);
  }
};

// The images of a request's launches lie end to end.
struct PackedLaunch {
  std::size_t image_size = 0;
  std::vector<PackedStep> steps;

  static auto fields(auto& self) { return std::tie(self.image_size, self.steps); }
};

// With no launches, it asks only whether the cubin loads and what its kernels need.
struct Request {
  std::string cubin;
  std::vector<std::string> kernels;  // all that its steps name
  bool timed = false;
  std::size_t slot = 0;
  std::vector<PackedLaunch> launches;

  static auto fields(auto& self) {
    return std::tie(self.cubin, self.kernels, self.timed, self.slot, self.launches);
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
  int error = 0;                  // a CUresult
  std::string problem;            // set with `error`: the call that failed, and how
  std::string said;               // by the driver, which is where a failed `assert` speaks
  bool spent = false;             // the worker must not be used again
  std::vector<Needs> needs;       // of each of the request's kernels
  std::vector<LaunchLog> traces;  // of each launch that was started
  std::string trouble;  // set with an `error` that is the GPU's own: "busy", "out of memory"

  static auto fields(auto& self) {
    return std::tie(self.error, self.problem, self.said, self.spent, self.needs, self.traces,
                    self.trouble);
  }
};

}  // namespace clinic::engine::gpu
