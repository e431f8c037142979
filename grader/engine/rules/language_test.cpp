// What students write runs, with the right answers and no false alarm.
#include <doctest/doctest.h>

#include <functional>

#include "engine/rules/probe.hpp"

namespace clinic::engine {
namespace {

void expect_out(const Probe& probe, const std::function<int(int)>& right) {
  const Probed probed = run(probe, {.schedule = 2});
  INFO(probe.body, "\n", probed.verdict());
  CHECK(probed.verdict().empty());
  std::vector<int> expected;
  for (int t = 0; t < 64; ++t) expected.push_back(right(t));
  CHECK(probed.out() == expected);
}

TEST_CASE("templates, lambdas, structs by value and recursion") {
  expect_out({"Big big; for (int i = 0; i < 40; i++) big.v[i] = i;"
              "out[t] = apply([=](int x) { return x + at(big, t % 40); }, fib(t % 10));",
              {1, 64},
              "struct Big { short v[40]; };"
              "__device__ int at(Big big, int i) { return big.v[i]; }"
              "__device__ int fib(int n) { return n < 2 ? n : fib(n - 1) + fib(n - 2); }"
              "template <class F> __device__ int apply(F f, int x) { return f(x); }"},
             [](int t) { return std::array{0, 1, 1, 2, 3, 5, 8, 13, 21, 34}.at(t % 10) + t % 40; });
}

TEST_CASE("recursion is told from calls that only nest") {
  const std::string inner = "__device__ int inner(int n);";
  const std::string outer = "__device__ int outer(int n) { return n > 0 ? inner(n - 1) : 0; }";
  const auto with = [&](const std::string& body) {
    return build({"out[t] = outer(t);",
                  {1, 1},
                  inner + outer + "__device__ int inner(int n) {" + body + "}"});
  };
  CHECK(with("return outer(n);").is_recursive());
  CHECK_FALSE(with("return min(n, 3);").is_recursive());
}

TEST_CASE("function pointers, virtual calls and switches diverge lane by lane") {
  expect_out(
      {"A a; B other; A* p = t % 2 ? &other : &a; int v = table[t % 3 == 0](p->get());"
       "switch (t % 8) { case 0: v += 1; case 1: v += 2; break; case 2: v += 4; break;"
       "  case 3: v += 8; break; case 5: v += 16; break; default: v += 32; } out[t] = v;",
       {1, 64},
       "struct A { __device__ virtual int get() { return 100; } };"
       "struct B : A { __device__ int get() override { return 200; } };"
       "__device__ int same(int x) { return x; } __device__ int twice(int x) { return 2 * x; }"
       "__device__ int (*table[2])(int) = {same, twice};"},
      [](int t) {
        return (t % 2 == 1 ? 200 : 100) * (t % 3 == 0 ? 2 : 1) +
               std::array{3, 2, 4, 8, 32, 16, 32, 32}.at(t % 8);
      });
}

TEST_CASE("constant, device, local and dynamic shared memory") {
  expect_out({"extern __shared__ long long wide[]; signed char own[3] = {-1, -2, -3};"
              "wide[t] = primes[t % 4] * scale + own[t % 3]; __syncthreads();"
              "out[63 - t] = wide[63 - t] + __isShared(wide) + __isLocal(own) + __isGlobal(own);",
              {1, 64},
              "__constant__ short primes[4] = {2, 3, 5, -7}; __device__ double scale = 10;",
              512},
             [](int t) {
               return std::array{20, 30, 50, -70}.at(t % 4) - t % 3 + 1;
             });
}

TEST_CASE("__device__ variables start afresh at each launch") {
  expect_clean(
      {"if (t == 0) { assert(count == 3); count++; }", {1, 64}, "__device__ int count = 3;"});
}

TEST_CASE("half, double and the maths library") {
  expect_out({"__half2 h = __hadd2(__floats2half2_rn(t, 1), __floats2half2_rn(1, 1));"
              "double d = pow(2.0, 3.0) + sin(t) * sin(t) + cos(t) * cos(t);"
              "out[t] = __low2float(h) + lrint(d) + lroundf(logf(expf(2)) + sqrtf(t * t));",
              {1, 64},
              "#include <cuda_fp16.h>"},
             [](int t) { return 2 * t + 12; });
}

TEST_CASE("barriers that count, and warp votes, matches and reductions") {
  expect_out({"out[t] = __syncthreads_count(t % 3 == 0) + 100 * __syncthreads_and(t < 63) +"
              "  1000 * __syncthreads_or(t == 63);"},
             [](int) { return 1022; });
  expect_out({"out[t] = __popc(__match_any_sync(~0u, t / 4)) + __reduce_max_sync(~0u, t) +"
              "  __all_sync(~0u, t < 40) + __popc(__ballot_sync(~0u, t % 2));"},
             [](int t) { return t < 32 ? 4 + 31 + 1 + 16 : 4 + 63 + 16; });
}

TEST_CASE("lanes join again after a branch") {
  expect_out({"int v = 0; for (int i = 0; i < t; i++) v += in[i] > 99;"
              "if (t % 4 == 0) v += __popc(__activemask()); out[t] = v + __popc(__activemask());"},
             [](int t) { return t % 4 == 0 ? 40 : 32; });
}

TEST_CASE("inline PTX, with guards, carries and shared addresses") {
  expect_out(
      {"__shared__ int s[64]; unsigned low, high; int v = 5;"
       "asm(\"add.cc.u32 %0, %2, -32; addc.u32 %1, 0, 0;\" : \"=r\"(low), \"=r\"(high) : \"r\"(t));"
       "asm(\"{ .reg .pred p; setp.lt.s32 p, %1, 8; @p add.s32 %0, %0, 10; }\" : \"+r\"(v) : "
       "\"r\"(t));"
       "asm volatile(\"st.shared.u32 [%0+4], %1;\" :: "
       "  \"r\"((unsigned)__cvta_generic_to_shared(s + t) - 4), \"r\"(v + high));"
       "out[t] = s[t];"},
      [](int t) { return t < 8    ? 15
                         : t < 32 ? 5
                                  : 6; });
}

TEST_CASE("cooperative groups within a block") {
  expect_out({"auto block = cg::this_thread_block(); auto tile = cg::tiled_partition<8>(block);"
              "int v = cg::inclusive_scan(tile, 1) + tile.shfl(t, 0); block.sync();"
              "v += cg::reduce(cg::tiled_partition<64>(block), t, cg::plus<int>());"
              "v += cg::labeled_partition(cg::tiled_partition<32>(block), t % 2).size();"
              "if (t % 4 == 0) v += cg::reduce(cg::coalesced_threads(), 1.0f, cg::plus<float>());"
              "out[cg::this_grid().thread_rank()] = v + cg::this_grid().size();",
              {1, 64},
              "#include <cooperative_groups.h>\n#include <cooperative_groups/reduce.h>\n"
              "#include <cooperative_groups/scan.h>\nnamespace cg = cooperative_groups;"},
             [](int t) { return t + 1 + 2016 + 16 + (t % 4 == 0 ? 8 : 0) + 64; });
}

TEST_CASE("CUB's warp and block primitives") {
  expect_out({"using Reduce = cub::BlockReduce<float, 64>; using Scan = cub::BlockScan<int, 64>;"
              "using Raking = cub::BlockReduce<int, 64, cub::BLOCK_REDUCE_RAKING>;"
              "using Warp = cub::WarpReduce<int, 8>; using Sort = cub::BlockRadixSort<int, 64, 1>;"
              "__shared__ Reduce::TempStorage r; __shared__ Scan::TempStorage s;"
              "__shared__ Raking::TempStorage k; __shared__ Warp::TempStorage w[8];"
              "__shared__ Sort::TempStorage o; int v, keys[1] = {63 - t};"
              "float total = Reduce(r).Sum(t, 50); Scan(s).ExclusiveSum(2, v); Sort(o).Sort(keys);"
              "int raked = Raking(k).Sum(1), eight = Warp(w[t / 8]).Sum(1);"
              "if (t == 0) v += total + raked; if (t % 8 == 0) v += eight; out[t] = v + keys[0];",
              {1, 64},
              "#include <cub/block/block_reduce.cuh>\n#include <cub/block/block_scan.cuh>\n"
              "#include <cub/block/block_radix_sort.cuh>\n#include <cub/warp/warp_reduce.cuh>"},
             [](int t) { return 3 * t + (t == 0 ? 1225 + 64 : 0) + (t % 8 == 0 ? 8 : 0); });
}

TEST_CASE("printf formats as C does, and its format cannot reach the host") {
  const auto printed = [](const std::string& arguments) {
    return run({"printf(" + arguments + ");", {1, 1}}).printed;
  };
  CHECK(printed(R"("%5d|%-3s|%.2f|%llx|%c|%u%%\n", -4, "a", 1.5f, 255ull << 32, 'z', 7u)") ==
        "   -4|a  |1.50|ff00000000|z|7%\n");
  CHECK(printed(R"("%n %s %", (char*)8)") == "%n (null) %");
  CHECK(printed(R"("%999999999d", 1)").size() == 1000);
}

}  // namespace
}  // namespace clinic::engine
