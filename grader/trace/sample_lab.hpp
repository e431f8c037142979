// For tests: a lab whose kernels copy `in` to `out`, and their traces.
#pragma once

#include <doctest/doctest.h>

#include <numeric>

#include "lab/author.hpp"
#include "support/files.hpp"
#include "trace/tracer.hpp"

namespace clinic::trace {

inline void copying(lab::Setup& setup) {
  std::vector<int> values(setup.threads());
  std::iota(values.begin(), values.end(), 100);
  setup.input("in", values);
  setup.output("out", values).per_block(setup.block_size());
}

inline const lab::Lab kSampleLab{.id = "90-copying",
                                 .kernel = {"copy", "const int* in, int* out"},
                                 .cases = [](lab::Plan& plan) {
                                   plan.reported({4, 256}, copying);
                                   for (const int block : {1, 2, 4, 32})
                                     plan.ordinary({2, block}, copying);
                                   plan.budget({1, 64}, copying, lab::total_sectors(16));
                                 }};

// Its reported launch is small enough to be drawn whole.
inline const lab::Lab kSmallLab{
    .id = "92-small", .kernel = kSampleLab.kernel, .cases = [](lab::Plan& plan) {
      plan.reported({1, 4}, copying);
      plan.ordinary({2, 1}, copying);
    }};

// `body` starts on line 3, and knows `t`, its thread in the block, and `i`, its flat id.
inline std::string sample_source(const std::string& body) {
  return "__global__ void copy(const int* in, int* out) {\n"
         "int t = threadIdx.x, i = blockIdx.x * blockDim.x + t;\n" +
         body + "\n}\n";
}

inline Traced trace_sample(const std::string& body, std::optional<std::string> only_case = {},
                           const Focus& focus = {}, const lab::Lab& lab = kSampleLab) {
  const support::TemporaryFolder folder;
  return trace_case(lab::Workbook(folder.path()),
                    {&lab, {"mine.cu", sample_source(body)}, 1, std::move(only_case)}, focus);
}

inline Trace trace_of(const std::string& body, std::optional<std::string> only_case = {},
                      const Focus& focus = {}) {
  Traced traced = trace_sample(body, std::move(only_case), focus);
  REQUIRE(traced.trace);
  return std::move(traced.trace).value_or(Trace{});
}

}  // namespace clinic::trace
