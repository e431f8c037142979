// A lab's file with host code, built, and its run in one case: a new process in the sandbox, whose
// every call of CUDA's is carried out here on the simulator. It is never given the right answer.
#pragma once

#include <functional>
#include <memory>

#include "compile/compiler.hpp"
#include "engine/engine.hpp"
#include "runtime/past_operation.hpp"
#include "support/sandbox.hpp"

namespace clinic::runtime {

struct DeviceCode;

// Safe to use from many threads at once.
class HostProgram {
 public:
  // Throws `std::exception` if either build cannot be read.
  HostProgram(const compile::Build& debug, const compile::Build& optimised,
              compile::HostCode pointers);

  struct Options {
    std::uint64_t schedule = 0;
    bool count = false;
    bool records = false;  // the outcome's `replay`
    std::function<bool()> is_needless = [] { return false; };

    // What could be harmless, such as a copy of unwritten bytes, is a finding only if this says no.
    std::function<bool(const std::vector<engine::Bytes>& buffers)> is_right;

    // For a trace, which adds its observers to a launch, and is given the operations in order.
    std::function<void(const engine::Kernel&, engine::LaunchOptions&)> before_launch;
    std::vector<PastOperation>* history = nullptr;

    std::optional<cost::Sampling> sampling;  // With this, the call is profiled and not checked.
  };
  [[nodiscard]] engine::Outcome run(const engine::Launch& given, const Options& options) const;

 private:
  compile::HostCode pointers_;
  support::Sandboxed executable_;
  std::vector<compile::CodeLine> lines_;
  std::shared_ptr<const DeviceCode> code_;
};

}  // namespace clinic::runtime
