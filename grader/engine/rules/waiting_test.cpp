// Barriers that differ and kernels that do not end, each beside a legal twin.
#include <doctest/doctest.h>

#include "engine/rules/probe.hpp"
#include "sim/events.hpp"

namespace clinic::engine {
namespace {

TEST_CASE("running threads must wait at one barrier") {
  expect_finding(
      {"if (t < 32) __syncthreads();\nelse __syncthreads();"},
      {"divergent-barrier@1", "threads (0,0,0) to (31,0,0) wait at the barrier on line 1",
       "threads (32,0,0) to (63,0,0) wait at the barrier on line 2"});
  expect_finding({"if (t % 2) __syncthreads();\n__syncthreads();"}, {"32 threads from"});
  expect_finding({"if (t == 3 || t == 9) __syncthreads();\n__syncthreads();"},
                 {"threads (3,0,0) and (9,0,0) wait"});
  expect_clean({"if (b == 0) __syncthreads(); else __syncthreads();", {2, 64}});
}

TEST_CASE("an exit counts as arriving") {
  expect_clean({"data[t] = t; if (t >= 20) return; __syncthreads(); out[t] = data[63 - t];"});
  expect_clean({"if (t < 20) __syncthreads();"});
  CHECK(report::message_of(run({"if (t < 20) __syncthreads();"}).notes.at(0))
            .starts_with(
                "The barrier on line 1 is passed only because threads (20,0,0) to (63,0,0)"));
  CHECK(run({"__syncthreads(); if (t < 20) return; __syncwarp();"}).notes.empty());
  expect_clean({"if (t % 32 >= 20) return; out[t] = __shfl_sync(~0u, t, 0);"});
}

TEST_CASE("a barrier in a function differs by its caller") {
  const std::string wait = "__device__ void wait() { __syncthreads(); }";
  expect_clean({"for (int i = 0; i < 3; i++) wait();", {1, 64}, wait});
  expect_finding({"if (t < 32) wait();\nelse wait();", {1, 64}, wait},
                 {"in the call on line 1", "in the call on line 2"});
}

TEST_CASE("a mask must name its caller, and only lanes that arrive") {
  expect_finding({"if (t < 16) __syncwarp();\n__syncthreads();"},
                 {"divergent-barrier@1", "0xffffffff", "(16,0,0) to (31,0,0) wait at the barrier"});
  expect_clean({"if (t < 16) __syncwarp(0xffff);\n__syncthreads();"});
  expect_finding({"out[t] = __shfl_sync(0xffff, t, 0);"},
                 {"leaves out its own caller", "lane, 16"});
  expect_finding({"if (t % 2) __any_sync(~0u, 1);\nelse __syncwarp();"}, {"never arrive"});
}

TEST_CASE("an endless loop ends, with where each thread is") {
  expect_finding(
      {"if (t == 5) while (in[0] == 0) {}\n__syncthreads();"},
      {"timeout@1", "thread (5,0,0) is running on line 1", "wait at the barrier on line 2"});
  expect_finding({"for (size_t i = 0; in[0] == 0; i++) data[t] = i;"},
                 {"timeout@1", "was stopped after"});
  expect_clean({"for (int i = 0; i < 20000; i++) data[t] += i;"});
}

TEST_CASE("an endless loop round a barrier is called a loop, and a wait after many rounds is not") {
  expect_finding({"for (int s = 8; s > 0; s = (s + 1) / 2) {\n__syncthreads(); }"},
                 {"timeout@2", "the loop round this barrier"});
  expect_finding(
      {"for (int i = 0; i < 99; i++) __syncthreads();\nif (t == 5) while (in[0] == 0) {}"},
      {"timeout@2", "is running on line 2"});
}

TEST_CASE("a loop of what is slow to check meets the limit in fewer instructions") {
  struct Work : sim::Observer {
    std::uint64_t instructions = 0;
    [[nodiscard]] bool counts_work() const override { return true; }
    void worked(const sim::Actors& /*by*/, std::uint64_t count) override { instructions += count; }
  };
  const auto until_stopped = [](const std::string& body) {
    Work work;
    run({"for (size_t i = 0; i != ~0ull; i++) {" + body + "}"},
        {.observers = {{check::Run::debug, {&work}}}});
    return work.instructions;
  };
  CHECK(until_stopped("__threadfence(); atomicAdd(data, 1);") * 10 < until_stopped(""));
}

TEST_CASE("endless calls with large frames, and endless allocation, both end") {
  expect_finding({"for (unsigned i = 0;; i++) data[t] += f(i % 9);",
                  {1, 32},
                  "__device__ int f(int i) { int a[16384]; a[i] = 1; return a[i]; }"},
                 {"timeout"});
  const Probed hoarder = run({"for (;;) free(malloc(1 << 22));", {1, 1}});
  CHECK(hoarder.problem.find("this much malloc()") != std::string::npos);
}

TEST_CASE("a lock that is never released ends") {
  expect_finding({"while (atomicCAS(data, 0, 1) != 0) {}", {5, 64}}, {"timeout@1", "for ever"});
}

TEST_CASE("a thread that waits for a later one does not starve it") {
  expect_clean(
      {"if (t == 0) while (atomicAdd(data, 0) == 0) {}\nif (t == 1) atomicExch(data, 1);"});
  expect_clean(
      {"if (b == 0) while (atomicAdd(data, 0) == 0) atomicAdd(data + 1, 1);\n"
       "else atomicExch(data, 1);",
       {2, 1}});
  expect_clean({"while (!__syncthreads_or(t == 0 && atomicAdd(data, b) != 0)) {}", {2, 64}});
}

TEST_CASE("endless recursion ends") {
  const std::string down = "__device__ int down(int n) { return n == 0 ? 0 : 1 + down(n - 1); }";
  expect_finding({"out[t] = down(-1);", {1, 64}, down}, {"the recursion does not end"});
  CHECK(run({"out[t] = down(t * 10);", {1, 64}, down}).out()[63] == 630);
}

TEST_CASE("a flood of printing ends, and only its start is kept") {
  const Probe flood{"for (int i = 0; in[0] == 0; i++) printf(\"%d\\n\", i);"};
  expect_finding(flood, {"timeout@1", "floods"});
  CHECK(run(flood).printed.size() == kPrintLimit + 1);
}

TEST_CASE("a failed assertion or a trap stops the launch") {
  expect_clean({"assert(t < 64);"});
  expect_finding({"assert(t != 40);"}, {"wrong-result@1", "`t != 40` is false in thread (40,0,0)"});
  expect_finding({"int own = t; atomicAdd(&own, 1); out[t] = own;"}, {"a thread's own variable"});
  expect_finding({"if (t == 3) __trap();"}, {"stops itself", "thread (3,0,0)"});
}

TEST_CASE("what the simulator lacks is named, and only if it is reached") {
  const std::string instruction = "asm volatile(\"discard.global.L2 [%0], 128;\" :: \"l\"(data));";
  const Probed reached = run({"\n" + instruction});
  CHECK(reached.status == Outcome::Status::unjudged);
  CHECK(reached.problem ==
        "The simulator cannot run the PTX instruction discard.global.L2, on line 2.");
  expect_clean({"if (in[0] != 0) " + instruction});
  CHECK(run({"data[0] = t;\n__syncthreads();" + instruction}).findings.size() == 1);
}

}  // namespace
}  // namespace clinic::engine
