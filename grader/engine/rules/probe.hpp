// A small kernel on the simulator, for tests of its rules and of the language that it runs.
#pragma once

#include <string>
#include <vector>

#include "engine/single_launch.hpp"
#include "report/wording/wording.hpp"

namespace clinic::engine {

struct Probe {
  // Of `probe(int* out, const int* in, int* data)`, starting on line 1. It has `t`, the thread's
  // x, and `b`, the block's. Each buffer has 64 elements: `out` is garbage, `in[i]` is i, and
  // `data` is zero.
  std::string body;
  sim::Shape shape{1, 64};
  std::string prelude;  // what comes before the kernel
  std::uint32_t dynamic_shared = 0;
};

struct Probed : Outcome {
  [[nodiscard]] std::vector<int> out() const;
  [[nodiscard]] std::vector<int> data() const;

  // Each finding as "kind@line: title: explanation", a line each; or the problem.
  [[nodiscard]] std::string verdict() const;
};

Kernel build(const Probe& probe);
Probed run(const Probe& probe, const LaunchOptions& options = {});

// Under several schedules. A wrong kernel has one finding, whose verdict holds each of `parts`.
void expect_clean(const Probe& probe);
void expect_finding(const Probe& probe, const std::vector<std::string>& parts);

}  // namespace clinic::engine
