// Each rule of races, as a kernel that breaks it beside a legal twin.
#include <doctest/doctest.h>

#include "engine/rules/probe.hpp"

namespace clinic::engine {
namespace {

bool notes(const Probe& probe, const std::string& part) {
  const Probed probed = run(probe);
  return probed.notes.size() == 1 &&
         report::message_of(probed.notes[0]).find(part) != std::string::npos;
}

TEST_CASE("a race in a function gives the calls that lead to each side") {
  const Probe probe{"if (t == 0) put(data, 1);\nif (t == 1) relay(data);",
                    {1, 2},
                    "__device__ void put(int* at, int value) { *at = value; }\n"
                    "__device__ void relay(int* at) { put(at, 2); }"};
  expect_finding(
      probe,
      {"race@1000", "thread (0,0,0) reaches line 1000 by the call on line 1.",
       "thread (1,0,0) reaches line 1000 by the call on line 1001, within the call on line 2."});
}

TEST_CASE("a plain update races, and an atomic one does not") {
  expect_finding({"data[3] += in[t];"},
                 {"race@1: race on data[3], in global memory", "thread (0,0,0) writes it",
                  "thread (1,0,0) reads it", "both in block (0,0,0)"});
  expect_clean({"atomicAdd(&data[3], in[t]);"});
}

TEST_CASE("a barrier orders the warps of a block") {
  const std::string store = "__shared__ int tile[8][8];\ntile[t / 8][t % 8] = t;\n";
  const std::string load = "\nout[t] = tile[7 - t / 8][t % 8];";
  expect_finding({store + load},
                 {"race@2: race on tile[", "in shared memory", "on line 2", "on line 4"});
  expect_clean({store + "__syncthreads();" + load});
}

TEST_CASE("a barrier does not order blocks") {
  expect_finding(
      {"if (b == 0) data[0] = 1;\n__syncthreads();\nif (b == 1) out[0] = data[0];", {2, 1}},
      {"race@1", "of block (0,0,0)", "of block (1,0,0)"});
  expect_clean({"__shared__ int s; s = b; __syncthreads(); out[b] = s;", {2, 1}});
}

TEST_CASE("lanes are ordered by __syncwarp alone, and only those in its mask") {
  const auto swap = [](const std::string& between) {
    return Probe{"volatile int* v = data; v[t] = t;\n" + between + "\nout[t] = v[t ^ 1];"};
  };
  expect_finding(swap(""), {"race@1", "share a warp"});
  expect_finding(swap("__shfl_sync(~0u, t, 0); __ballot_sync(~0u, 1);"),
                 {"race@1", "orders no memory"});
  expect_finding(swap("__syncwarp(t % 2 ? 0xaaaaaaaa : 0x55555555);"), {"race@1"});
  expect_clean(swap("__syncwarp();"));
  expect_clean(swap("__syncwarp(3u << (t & 30));"));
  expect_clean(swap("if (t % 2) __syncwarp(); else __syncwarp();"));
  expect_finding({"data[t] = t; __syncwarp(); out[t] = data[t ^ 32];"}, {"race@1"});
}

TEST_CASE("order passes from one __syncwarp to the next") {
  const std::string first = "if (t == 0) data[0] = 1;\nif (t < 2) __syncwarp(3);\n";
  const std::string last = "\nif (t == 2) out[0] = data[0];";
  expect_clean({first + "if (t == 1 || t == 2) __syncwarp(6);" + last});
  expect_finding({first + "if (t == 2 || t == 3) __syncwarp(12);" + last}, {"race@1"});
}

TEST_CASE("neighbouring bytes do not race, and overlapping ones do") {
  expect_clean({"((char*)data)[t] = t;"});
  expect_finding({"((char*)data)[t] = t;\nif (t == 0) out[0] = data[0];"}, {"race@1"});
  expect_finding({"if (t == 0) *(int4*)data = {1, 2, 3, 4};\nif (t == 1) out[0] = data[3];"},
                 {"race on data[3]"});
}

TEST_CASE("stores of one value are a note, unless something reads or stores another") {
  expect_clean({"data[0] = 7;", {2, 64}});
  CHECK(notes({"data[0] = 7;"}, "same value to data[0] on line 1"));
  expect_finding({"data[0] = t / 32;"}, {"race@1"});
  expect_finding({"data[0] = 7;\nout[t] = data[0];"}, {"race@1"});
  expect_finding({"volatile int* v = data; if (t == 0) v[0] = 5;\nv[0] = 7;"}, {"race@"});
}

TEST_CASE("an atomic is no shield against a plain access") {
  expect_finding({"atomicAdd(data, 1);\nif (t == 0) out[0] = data[0];"},
                 {"race@2", "atomically updates it on line 1"});
  expect_clean({"atomicAdd(data, 1); __syncthreads(); out[t] = data[0];"});
}

TEST_CASE("atomics that lean on lockstep go wrong under some schedule") {
  const auto sum = [](const std::string& between, std::uint64_t schedule) {
    const Probe probe{"if (t == 0) atomicExch(data, 0);" + between + "atomicAdd(data, 1);",
                      {1, 32}};
    return run(probe, {.schedule = schedule}).data()[0];
  };
  CHECK(sum("", 0) == 32);
  CHECK(sum("", 3) < 32);
  CHECK(sum("__syncwarp();", 3) == 32);
}

TEST_CASE("threads that take turns by an atomic end under every schedule") {
  expect_clean(
      {"for (bool done = false; !done;) if (atomicAdd(data, 0) == t) { atomicAdd(data, 1); done = "
       "true; }",
       {1, 256}});
}

TEST_CASE("two atomics that should be one go wrong under some schedule") {
  const auto count = [](const std::string& step, sim::Shape shape) {
    return run({"if (t % 32 == 0) " + step, shape}, {.schedule = 2}).data()[0];
  };
  for (const sim::Shape shape : {sim::Shape{3, 1}, sim::Shape{1, 96}}) {
    CHECK(count("atomicExch(data, atomicAdd(data, 0) + 1);", shape) == 1);
    CHECK(count("atomicAdd(data, 1);", shape) == 3);
    CHECK(count("for (int n = 0, was; (was = atomicCAS(data, n, n + 1)) != n;) n = was;", shape) ==
          3);
  }
}

TEST_CASE("an atomic of block scope is atomic within its block only") {
  expect_clean({"atomicAdd_block(&data[b], 1);", {2, 64}});
  expect_finding({"atomicAdd_block(&data[0], 1);", {2, 64}}, {"race@1", "block scope"});
}

TEST_CASE("the read that opens a compare-and-swap loop is a note") {
  const std::string loop =
      "for (int was; (was = atomicCAS(data, seen, seen + 1)) != seen;) seen = was;";
  const Probe legal{"int seen = *data;\n" + loop, {3, 96}};
  expect_clean(legal);
  CHECK(run(legal).data()[0] == 288);
  CHECK(notes(legal, "plain read of data[0] on line 1"));
  expect_finding({"int seen = *data;\nif (t != 70) " + loop, {1, 96}}, {"race@1", "(70,0,0)"});
  expect_finding({"int seen = *data;\n" + loop + "\nout[t] = *data;"}, {"race@3"});
}

TEST_CASE("a fence and then an atomic publish") {
  const auto last_block = [](const std::string& writer, const std::string& reader) {
    return Probe{"data[b] = b;\n" + writer + "\nif (atomicAdd(&data[63], 1) == 7) {" + reader +
                     "\nint sum = 0; for (int i = 0; i < 8; i++) sum += data[i]; out[0] = sum; }",
                 {8, 1}};
  };
  expect_clean(last_block("__threadfence();", "__threadfence();"));
  CHECK(run(last_block("__threadfence();", "__threadfence();")).notes.empty());
  expect_clean(last_block("__threadfence();", ""));
  CHECK(notes(last_block("__threadfence();", ""), "Add a __threadfence()"));
  CHECK(notes(last_block("__threadfence();", "__threadfence_block();"), "Add a __threadfence()"));
  expect_finding(last_block("", "__threadfence();"), {"race@1"});
  expect_finding(last_block("__threadfence_block();", "__threadfence();"), {"race@1"});
}

TEST_CASE("one thread can publish for its block, after a barrier") {
  const auto publish = [](const std::string& before) {
    return Probe{"__shared__ bool last; data[b * 8 + t] = t;\n" + before +
                     "\nif (t == 0) last = atomicAdd(&data[63], 1) == 3;"
                     "\n__syncthreads(); if (last) out[t] = data[t] + data[t + 24];",
                 {4, 8}};
  };
  expect_clean(publish("__threadfence(); __syncthreads();"));
  expect_clean(publish("__syncthreads(); if (t == 0) __threadfence();"));
  expect_finding(publish("if (t == 0) __threadfence();"), {"race@1"});
}

TEST_CASE("a spin lock works within a warp and across blocks, given its fence") {
  const auto lock = [](const std::string& fence) {
    return Probe{"while (atomicCAS(&data[0], 0, 1) != 0) {}\n__threadfence();\ndata[1] += 1;\n" +
                     fence + "\natomicExch(&data[0], 0);",
                 {4, 96}};
  };
  expect_clean(lock("__threadfence();"));
  CHECK(run(lock("__threadfence();")).data()[1] == 384);
  expect_finding(lock(""), {"race@3: race on data[1]", "only with a fence"});
}

TEST_CASE("a block may wait for one that has not started") {
  const Probe chain{
      "if (b < 19) while (atomicAdd(&data[b + 33], 0) == 0) {}\n"
      "__threadfence(); data[b] = data[b + 1] + 1; __threadfence(); atomicExch(&data[b + 32], 1);",
      {20, 1}};
  expect_clean(chain);
  CHECK(run(chain).data()[0] == 20);
}

// Block 0 writes and signals, block 1 may pass the signal on, and block 2 waits for a 2 and reads.
Probe handover(const std::string& signal, const std::string& relay = "") {
  return {"if (b == 0) { data[0] = 7; " + signal + " }\nif (b == 1) { " + relay +
              " }\nif (b == 2) { while (acquire(data + 1) != 2) {} out[0] = data[0]; }",
          {3, 1},
          R"(__device__ int acquire(int* at) { int v;
               asm volatile("ld.acquire.gpu.b32 %0, [%1];" : "=r"(v) : "l"(at)); return v; }
             __device__ void release(int* at, int v) {
               asm volatile("st.release.gpu.b32 [%0], %1;" :: "l"(at), "r"(v)); }
             __device__ void relaxed(int* at, int v) {
               asm volatile("st.relaxed.gpu.b32 [%0], %1;" :: "l"(at), "r"(v)); })"};
}

TEST_CASE("a release publishes on its own location alone") {
  expect_clean(handover("release(data + 1, 2);"));
  expect_clean(handover("release(data + 1, 1); relaxed(data + 1, 2);"));
  expect_finding(handover("release(data + 2, 1); relaxed(data + 1, 2);"), {"race@1"});
  expect_finding(handover("relaxed(data + 1, 2);"), {"race@1", "memory_order_release"});
}

TEST_CASE("an update carries a release on, and a store ends it") {
  const std::string signal = "release(data + 1, 1); relaxed(data + 2, 1);";
  const std::string wait = "while (atomicAdd(data + 2, 0) == 0) {} ";
  expect_clean(handover(signal, wait + "atomicAdd(data + 1, 1);"));
  expect_clean(handover(signal, "while (acquire(data + 1) == 0) {} release(data + 1, 2);"));
  // Under other schedules the reader sees the release itself, before the store.
  CHECK(run(handover(signal, wait + "relaxed(data + 1, 2);")).verdict().starts_with("race@1"));
}

TEST_CASE("a volatile flag is a race, which release and acquire would mend") {
  expect_finding(
      {"volatile int* flag = data;\nif (b == 0) *flag = 1; else while (*flag == 0) {}", {2, 1}},
      {"A volatile access is not atomic", "memory_order_acquire"});
}

TEST_CASE("the read-only cache never hears of a write") {
  expect_finding({"data[t] = t; __syncthreads();\nout[t] = __ldg(&data[t ^ 1]);"},
                 {"race@2", "stale read of data[1]", "writes it on line 1"});
  expect_clean({"data[t] = __ldg(&data[t]) + __ldg(&in[t]);"});
  expect_clean({"((char*)&data[t])[0] = 1; out[t] = __ldg((char*)&data[t] + 1);"});
}

TEST_CASE("__activemask() after a branch may name only its caller") {
  const std::string swap = "data[t] = t; __syncwarp(mask);\nout[t] = data[t ^ 1];";
  expect_finding({"if (t >= 16) return;\nunsigned mask = __activemask(); " + swap, {1, 32}},
                 {"race@2", "__activemask() on line 2 follows a branch"});
  expect_clean(
      {"unsigned mask = __ballot_sync(~0u, t < 16); if (t >= 16) return; " + swap, {1, 32}});
  expect_clean({"if (t % 2) out[t] = 0; __syncwarp(); unsigned mask = __activemask(); " + swap});
  expect_clean(
      {"if (t % 3) return; unsigned mask = __activemask(); int first = __ffs(mask) - 1, at = 0;"
       "if (t % 32 == first) at = atomicAdd(data, __popc(mask));"
       "out[__shfl_sync(mask, at, first) + __popc(mask & ((1u << t % 32) - 1))] = t;"});
}

}  // namespace
}  // namespace clinic::engine
