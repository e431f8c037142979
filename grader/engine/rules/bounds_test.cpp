// Accesses that stray, each beside a legal twin.
#include <doctest/doctest.h>

#include "engine/rules/probe.hpp"

namespace clinic::engine {
namespace {

TEST_CASE("a buffer ends where it ends, at either side") {
  expect_clean({"out[t] = in[63 - t];"});
  expect_finding({"out[t] = in[t + 1];"}, {"out-of-bounds@1: out-of-bounds read of in[64]",
                                           "thread (63,0,0) of block (0,0,0)", "has 64 elements"});
  expect_finding({"out[t - 1] = 0;"}, {"write of out[-1]"});
  expect_finding({"out[t] = in[threadIdx.x - 1];"}, {"in[4294967295]", "unsigned index"});
  expect_finding({"atomicAdd(&data[t + 1], 1);"}, {"out-of-bounds@1", "data[64]"});
}

TEST_CASE("one shared array does not run into the next") {
  const std::string arrays = "__shared__ float a[64], c[64]; c[t] = 0;\n";
  expect_clean({arrays + "a[t] = 1;"});
  expect_finding({arrays + "a[t + 1] = 1;"}, {"@2", "a[64], in shared memory", "64 elements"});
  expect_finding({"__shared__ int tile[7][8];\ntile[t / 8][t % 8] = 1;"},
                 {"tile[7][0]", "7 x 8 elements"});
}

TEST_CASE("a shared array is named by its own shape") {
  expect_finding({"__shared__ char text[3][5]; text[t / 5][t % 5] = 1;"}, {"text[3][0]", "3 x 5"});
  expect_finding({"__shared__ float4 quads[9]; quads[t].y = 1;"}, {"quads[9]", "has 9 elements"});
  expect_finding({"__shared__ int cube[2][3][4]; cube[t / 12][t / 4 % 3][t % 4] = 1;"},
                 {"cube[2][0][0]"});
  expect_finding({"__shared__ int s[8]; ((char*)s)[t] = 1;"}, {"s[8]", "has 8 elements"});
}

TEST_CASE("dynamic shared memory is as large as the launch says") {
  const std::string body = "extern __shared__ int cells[]; cells[t] = t;";
  expect_clean({.body = body, .dynamic_shared = 256});
  expect_finding({.body = body, .dynamic_shared = 64}, {"cells[16]", "16 elements"});
  expect_finding({.body = body}, {"gives no dynamic shared memory"});
}

TEST_CASE("variables, constants and local arrays have bounds too") {
  expect_finding({"table[t] = 1;", {1, 5}, "__device__ int table[4];"}, {"table[4]"});
  expect_finding({"out[t] = table[t];", {1, 5}, "__constant__ int table[4];"},
                 {"table[4], in constant memory"});
  expect_finding({"int own[4]; own[t + 40] = 1;"}, {"own[40], in local memory"});
}

TEST_CASE("one local array does not run into the next, also through a pointer") {
  const std::string fill =
      "__device__ int fill(int* first, int* end) {\n"
      "  for (int* at = end; at != first;) *--at = 1;\n"
      "  return *first; }";
  const auto two = [&](const std::string& use) {
    return Probe{"int low[4] = {}, mid[2][3] = {}, high[4] = {};\n" + use +
                     "\nout[t] = low[t] + mid[t][t] + high[t];",
                 {1, 1},
                 fill};
  };
  expect_clean(two("fill(low, low + 4); fill(mid[0], mid[2]); fill(high, &high[4]);"));
  expect_finding(two("low[t + 4] = 1;"), {"out-of-bounds@2", "write of low[4]", "has 4 elements"});
  expect_finding(two("data[0] = high[t - 1];"), {"read of high[-1]"});
  expect_finding(two("fill(mid[0], mid[2] + 1);"), {"mid[2][0]", "2 x 3", "by the call on line 2"});
}

TEST_CASE("the heap gives null once it is full, and has room again after a free") {
  expect_clean(
      {"for (int i = 0; i < 3; i++) { auto at = (int*)malloc(6 << 20); *at = 1; free(at); }",
       {1, 1}});
  expect_finding({"auto at = (int*)malloc(6 << 20);\n*at = 1;", {1, 2}},
                 {"out-of-bounds@2", "thread (1,0,0)", "malloc() on line 1", "8,388,608 bytes"});
}

TEST_CASE("a wide access must be aligned, and must fit") {
  expect_clean({"out[t] = ((const int4*)in)[t / 4].w;"});
  expect_finding({"int4 v = *(const int4*)(in + 1); out[t] = v.x + v.y;"},
                 {"misaligned access to in[1]"});
  expect_finding({"__shared__ char bytes[6];\n((int*)bytes)[t] = 0;", {1, 2}},
                 {"runs past the end"});
}

TEST_CASE("what a stray read does cover is still read") {
  const Probed probed = run({"__shared__ int s[1]; s[0] = 7; out[0] = *(long long*)s;", {1, 1}});
  CHECK(probed.findings.size() == 1);
  CHECK(probed.out()[0] == 7);
}

TEST_CASE("no address reaches the host's memory") {
  static int treasure = 0;
  const std::string address = std::to_string(reinterpret_cast<std::uintptr_t>(&treasure));
  expect_finding({"*(int*)" + address + "ull = 1;"}, {"write through a wild pointer"});
  CHECK(treasure == 0);
  expect_finding({"out[t] = *(int*)(size_t)in[0];"}, {"null pointer"});
  const Probed everywhere =
      run({"for (size_t slot = t; slot < 4096; slot += 64)"
           "  for (size_t base : {slot, slot + (1 << 21) + 3, ~slot})"
           "    out[t] = *(volatile int*)((base << 40) + (1ull << 39) + 1024);",
           {1, 64},
           "#include <initializer_list>"});
  CHECK(everywhere.findings.front().kind == check::Kind::out_of_bounds);
}

TEST_CASE("an input is read-only") {
  expect_finding({"const_cast<int*>(in)[t] = 0;"}, {"wrong-result@1: write to in[0]"});
}

TEST_CASE("only what a GPU would stop at is kept from it") {
  CHECK(run({"out[t] = in[t + 1];"}).gpu_fault == check::GpuFault::none);
  CHECK(run({"out[t] = in[t + 1000000];"}).gpu_fault != check::GpuFault::none);
}

}  // namespace
}  // namespace clinic::engine
