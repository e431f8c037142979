// Numbered barriers and mbarriers: what they order and how they fail, each beside a legal twin.
#include <doctest/doctest.h>

#include <string>
#include <utility>

#include "engine/rules/probe.hpp"

namespace clinic::engine {
namespace {

constexpr const char* kGates = R"(
#include <cuda_awbarrier_primitives.h>
__shared__ int s[128];
__shared__ __mbarrier_t bar;
__device__ void meet(int n, int count) { asm volatile("bar.sync %0, %1;" :: "r"(n), "r"(count)); }
__device__ void tell(int n, int count) { asm volatile("bar.arrive %0, %1;" :: "r"(n), "r"(count)); }
__device__ void loose(int n) { asm volatile("barrier.sync %0;" :: "r"(n)); }
__device__ void start(int count) { if (threadIdx.x == 0) __mbarrier_init(&bar, count); __syncthreads(); }
__device__ auto arrive() { return __mbarrier_arrive(&bar); }
__device__ void wait(__mbarrier_token_t token) { while (!__mbarrier_test_wait(&bar, token)) {} }
__device__ bool ended(__mbarrier_t* bar, int parity) {
  int yes;
  asm volatile("{ .reg .pred p; mbarrier.test_wait.parity.b64 p, [%1], %2; selp.b32 %0, 1, 0, p; }"
               : "=r"(yes) : "l"(bar), "r"(parity));
  return yes;
}
__device__ void phase(bool parity) { while (!ended(&bar, parity)) {} }
)";

Probe gated(std::string body, int threads = 64) { return {std::move(body), {2, threads}, kGates}; }

TEST_CASE("only the unaligned barrier may be reached at different places") {
  expect_clean(gated("if (t % 3) { s[t] = t; loose(0); } else { loose(0); s[t + 1] = t; }"));
  expect_finding(gated("if (t < 32) loose(0);\nelse __syncthreads();"), {"different barriers"});
  expect_finding(gated("if (t % 2) meet(1, 64);\nelse meet(1, 64);"), {"different barriers"});
  expect_clean(gated("if (t < 32) meet(1, 64);\nelse meet(1, 64);"));
}

TEST_CASE("a barrier for the whole block needs one number") {
  expect_finding(gated("loose(t / 32);"), {"divergent-barrier", "different numbers"});
  expect_finding(gated("loose(t % 2);"), {"different numbers"});
  expect_clean(gated("loose(b + 14);"));
  expect_finding(gated("loose(b + 15);"), {"there is no barrier 16"});
}

TEST_CASE("a barrier with a count orders its own warps and no others") {
  expect_clean(gated("s[t] = t; meet(1 + t / 64, 64); if (s[t ^ 63] != (t ^ 63)) __trap();", 128));
  expect_finding(gated("s[t] = t; meet(1 + t / 64, 64);\nint x = s[t ^ 64];", 128), {"race on s["});
  // A third reader must not be forgotten behind the two that the writer does follow.
  const std::string readers = "if (t == 0) s[0] = 1; __syncthreads(); int x = s[0];\n";
  expect_finding(gated(readers + "if (t < 96) meet(1, 96); if (t == 0) s[0] = 2;", 128), {"race"});
  expect_clean(gated(readers + "meet(1, 128); if (t == 0) s[0] = 2;", 128));
}

TEST_CASE("an arrival publishes, and learns nothing") {
  expect_clean(
      gated("for (int i = 0; i < 4; i++) if (t < 32) { s[t] = i; tell(1, 64); meet(2, 64); }"
            "else { meet(1, 64); if (s[63 - t] != i) __trap(); tell(2, 64); }"));
  expect_finding(
      gated("if (t < 32) { tell(1, 64); s[t] = 1; }\nelse { meet(1, 64); int x = s[t - 32]; }"),
      {"race on s["});
  expect_finding(
      gated("if (t < 32) { tell(1, 64); int x = s[t]; }\nelse { s[t - 32] = 1; meet(1, 64); }"),
      {"race on s["});
}

TEST_CASE("order passes from one barrier to the next, and through __syncwarp and a flag") {
  const std::string first = "if (t < 32) { s[t] = 1; tell(1, 64); }\n";
  const std::string last = "\nelse { meet(2, 64); int x = s[t - 64]; }";
  expect_clean(gated(first + "else if (t < 64) { meet(1, 64); tell(2, 64); }" + last, 96));
  expect_finding(gated(first + "else if (t < 64) { tell(2, 64); meet(1, 64); }" + last, 96),
                 {"race"});
  expect_clean(
      gated("start(1); if (t < 32) { s[t] = t; __syncwarp(); if (t == 0) arrive(); }"
            "else { if (t == 40) phase(0); __syncwarp(); int x = s[t - 32]; }"));
  expect_finding(gated("start(1); if (t < 32) { s[t] = t; if (t == 0) arrive(); }\n"
                       "else { phase(0); int x = s[t - 32]; }"),
                 {"race on s["});
  expect_clean(
      gated("if (b == 1) { if (t == 0) { while (!atomicAdd(data, 0)) {} __threadfence(); int x = "
            "data[1]; } }"
            "else if (t < 32) { if (t == 5) data[1] = 1; tell(1, 64); }"
            "else { meet(1, 64); __threadfence(); if (t == 33) atomicExch(data, 1); }"));
}

TEST_CASE("a barrier with a count says why it cannot complete") {
  expect_finding(gated("if (t < 64) meet(1, 96);", 96),
                 {"barrier 1 never completes", "waits for 96 threads, and 64 have come"});
  expect_finding(gated("meet(1, 64);", 128), {"too many arrivals at barrier 1"});
  expect_finding(gated("if (t < 32) tell(1, 64), tell(1, 64);"), {"too many arrivals"});
  expect_finding(gated("meet(1, t < 32 ? 64 : 96);"), {"disagree on the count"});
  expect_finding(gated("meet(1, 48);", 48), {"cannot have a count of 48"});
  expect_clean(gated("meet(1, 64); meet(2, 32);", 48));
}

TEST_CASE("an mbarrier orders what comes before an arrival with what follows a wait") {
  expect_clean(
      gated("start(64); for (int i = 0; i < 3; i++) { s[t] = i; wait(arrive());"
            "if (s[63 - t] != i) __trap(); wait(arrive()); }"));
  expect_finding(
      gated("start(64); auto token = arrive(); s[t] = 1; wait(token);\nint x = s[63 - t];"),
      {"race on s["});
  expect_finding(
      gated("start(64); s[t] = 1; __mbarrier_test_wait(&bar, arrive());\nint x = s[63 - t];"),
      {"race on s["});
}

TEST_CASE("a thread that stops arriving at an mbarrier must drop out") {
  expect_finding(gated("start(64); if (t >= 60) return; wait(arrive());"),
                 {"the barrier in bar never completes", "needs 64 arrivals and has had 60"});
  expect_clean(
      gated("start(64); if (t >= 60) { __mbarrier_arrive_and_drop(&bar); return; }"
            "wait(arrive()); wait(arrive());"));
}

TEST_CASE("a test of an mbarrier may fail for a while, without waiting") {
  expect_clean(
      gated("start(64); for (int i = 0; i < 200; i++) if (ended(&bar, 0)) __trap();"
            "__syncthreads(); wait(arrive());"));
}

TEST_CASE("an mbarrier must be initialised, and be known to be") {
  expect_finding(gated("arrive();"), {"the barrier in bar is not initialised"});
  CHECK(run(gated("if (t == 0) __mbarrier_init(&bar, 64);\nwait(arrive());"))
            .verdict()
            .starts_with("race@1: race on bar"));
  expect_finding(gated("start(64); if (t == 0) bar = 0; __syncthreads(); arrive();"),
                 {"overwritten"});
  expect_finding(gated("start(0);"), {"cannot have a count of 0"});
  const std::string several =
      R"(if (t == 0) asm volatile("mbarrier.arrive.noComplete.b64 _, [%0], 2;" :: "l"(&bar));)";
  expect_finding(gated("start(2);" + several), {"makes 2 at once"});
  expect_clean(gated("start(3);" + several));
}

}  // namespace
}  // namespace clinic::engine
