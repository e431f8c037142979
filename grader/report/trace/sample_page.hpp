// For tests: the page of a kernel for the sample lab.
#pragma once

#include "report/trace/page.hpp"
#include "trace/sample_lab.hpp"

namespace clinic::report::trace {

inline std::string page_of(const std::string& body, std::optional<std::string> only_case,
                           const clinic::trace::Focus& focus = {},
                           const lab::Lab& lab = clinic::trace::kSampleLab) {
  auto [result, trace] = clinic::trace::trace_sample(body, std::move(only_case), focus, lab);
  REQUIRE(trace);
  result.file = "<img src=x>.cu";
  return to_page(result, trace.value_or(Trace{}), {clinic::trace::sample_source(body)});
}

// For blocks of four threads. Each writes its cell of two tiles while others read them.
inline constexpr const char* kTwoRaces = R"(__shared__ int a[2][8], b[2][8];
    a[t / 2][t % 2] = b[t / 2][t % 2] = in[i]; __syncthreads();
    int sum = 0; for (int k = 0; k < 4; ++k) sum += a[k / 2][k % 2] + b[k / 2][k % 2];
    a[t / 2][t % 2] = sum;
    b[t / 2][t % 2] = sum;
    out[i] = in[i];)";

inline std::string two_races_page() {
  return page_of(kTwoRaces, "b4-g1-s1", {}, clinic::trace::kSmallLab);
}

}  // namespace clinic::report::trace
