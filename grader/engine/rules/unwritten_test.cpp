// Values that nothing wrote, each beside a legal twin.
#include <doctest/doctest.h>

#include "engine/rules/probe.hpp"

namespace clinic::engine {
namespace {

const std::string kHalfFilled =
    "__shared__ int s[64]; if (t < 32) s[t] = t; __syncthreads();\nint v = s[t];\n";

TEST_CASE("an unwritten value is a fault at an output, a branch or an address") {
  expect_finding({kHalfFilled + "out[t] = v + 1;"},
                 {"uninitialized@2: use of unwritten s[32], in shared memory", "thread (32,0,0)",
                  "ends up in out[32] on line 3"});
  expect_finding({kHalfFilled + "if (v > 5) out[t] = 1;"}, {"decides a branch on line 3"});
  expect_finding({kHalfFilled + "out[t] = in[v & 63];"}, {"used in an address"});
  expect_finding({kHalfFilled + "out[t] = in[v];"}, {"used in an address"});
}

TEST_CASE("an unwritten value that is never used is no fault") {
  expect_clean({kHalfFilled + "if (t < 32) out[t] = v;"});
  expect_clean({kHalfFilled + "out[t] = v; out[t] = 0;"});
  expect_clean({kHalfFilled + "out[t] = v & (t < 32 ? -1 : 0);"});
}

TEST_CASE("multiplying by zero cleans nothing") {
  expect_finding({kHalfFilled + "out[t] = v * (t < 32);"}, {"uninitialized@2"});
  expect_finding({kHalfFilled + "out[t] = v * (t < 32 ? 1.0f : 0.0f);"}, {"uninitialized@2"});
}

TEST_CASE("each block's shared memory starts unwritten, whatever the last one left") {
  expect_finding({"__shared__ int s; if (b == 0) s = 0;\nout[b] = s;", {2, 1}},
                 {"unwritten s,", "block (1,0,0)"});
}

TEST_CASE("an output starts as garbage, also for atomics") {
  expect_finding({"out[t] += 1;"}, {"unwritten out[0], in global memory"});
  expect_finding({"atomicAdd(out, 1);"}, {"uninitialized@1"});
  expect_clean({"atomicExch(out, 1);"});
  expect_clean({"atomicAnd(out + t, 0);"});
  expect_finding({"atomicAnd(out + t, 1);"}, {"uninitialized@1"});
}

TEST_CASE("variables and local arrays start unwritten, on every call") {
  expect_finding({"int sum;\nfor (int i = 0; i < 4; i++) sum += in[i];\nout[t] = sum;"},
                 {"never given a value", "ends up in out[0]"});
  expect_finding({"int x; if (t > 0) x = 1;\nout[t] = x;"}, {"never given a value"});
  expect_finding({"int own[4]; own[0] = 1;\nout[t] = own[t % 2];"}, {"@2: use of own[1]"});
  expect_finding({"for (int i = 0; i < 2; i++) out[t] = pick(i);",
                  {1, 64},
                  "__device__ int pick(int i) { int own[2]; own[i] = 1; return own[0]; }"},
                 {"own[0]"});
}

TEST_CASE("unwritten bits are followed exactly, through structs, calls and vectors") {
  const std::string prelude =
      "struct Pair { char tag; int a, b; };\n"
      "__device__ Pair pass(Pair pair) { return pair; }";
  const std::string half = "Pair pair; pair.tag = 1; pair.a = t; Pair copy = pass(pair);\n";
  expect_clean({half + "out[t] = copy.a + copy.tag;", {1, 64}, prelude});
  expect_finding({half + "out[t] = copy.b;", {1, 64}, prelude}, {"uninitialized"});

  const std::string word = "__shared__ uchar4 s[64]; s[t].y = 3; unsigned v = *(unsigned*)&s[t];\n";
  expect_clean({word + "out[t] = (v >> 8) & 255;"});
  expect_finding({word + "out[t] = (v >> 8) & 511;"}, {"uninitialized"});
}

TEST_CASE("a shuffle from an absent lane yields an unwritten value") {
  const std::string shuffle = "int v = __shfl_down_sync(~0u, t, 1);\n";
  expect_finding({shuffle + "out[t] = v;", {1, 20}}, {"shuffle from a lane", "lane 20"});
  expect_clean({shuffle + "if (t < 19) out[t] = v;", {1, 20}});
  expect_clean({shuffle + "out[t] = v;", {1, 32}});
  expect_finding({"if (t >= 16) return;\n" + shuffle + "out[t] = v;"}, {"@2", "lane 16"});
}

TEST_CASE("a shuffle or a vote hands an unwritten value on") {
  const std::string odd = "int x; if (t % 2 == 0) x = t;\n";
  expect_clean({odd + "out[t] = __shfl_sync(~0u, x, 0);"});
  expect_finding({odd + "out[t] = __shfl_sync(~0u, x, 1);"}, {"uninitialized"});
  expect_clean({odd + "out[t] = __ballot_sync(~0u, x) & 0x55555555;"});
  expect_finding({odd + "out[t] = __reduce_add_sync(~0u, x);"}, {"uninitialized"});
}

TEST_CASE("a copy of shared storage is told from a read of one element") {
  const std::string type = "struct Sums { int of[4]; };";
  expect_finding({"__shared__ Sums all;\nSums mine = all;\nout[t] = mine.of[t];", {1, 4}, type},
                 {"uninitialized@2", "copies it into mine", "as a reference"});
  expect_finding(
      {"__shared__ Sums all[4];\nSums mine = all[t];\nout[t] = mine.of[t];", {1, 4}, type},
      {"uninitialized@2", "no thread of that block has written it"});
}

}  // namespace
}  // namespace clinic::engine
