// Calls of the tensor cores that break a rule, each beside a legal twin.
#include <doctest/doctest.h>

#include <string>

#include "engine/rules/probe.hpp"
#include "support/text.hpp"

namespace clinic::engine {
namespace {

// `tile` has room for 16 rows of 24, and `fill()` makes each element its own index.
constexpr const char* kWmma = R"(
#include <mma.h>
using namespace nvcuda::wmma;
using A = fragment<matrix_a, 16, 16, 16, half, row_major>;
using B = fragment<matrix_b, 16, 16, 16, half, col_major>;
using C = fragment<accumulator, 16, 16, 16, float>;
__shared__ __align__(32) half tile[384];
__shared__ __align__(32) float sums[256];
__device__ void fill(int count = 384) {
  for (int i = threadIdx.x; i < count; i += blockDim.x) tile[i] = i;
  __syncthreads();
}
__device__ C product(const A& a, const B& b) {
  C c;
  fill_fragment(c, 0);
  mma_sync(c, a, b, c);
  return c;
}
)";

constexpr const char* kLoadRows = R"(
__shared__ __align__(16) int rows[32];
__device__ int load_rows(const void* row) {
  int x;
  asm volatile("ldmatrix.sync.aligned.m8n8.x1.b16 {%0}, [%1];" : "=r"(x) : "l"(row) : "memory");
  return x;
}
)";

Probe with_wmma(const std::string& body, unsigned threads = 32) {
  return {body, {1, threads}, kWmma};
}
Probe with_rows(const std::string& body) { return {body, {1, 32}, kLoadRows}; }

TEST_CASE("wmma multiplies the tiles that it is pointed at") {
  const Probed probed = run(with_wmma(R"(fill(); A a; B w;
      load_matrix_sync(a, tile, 24); load_matrix_sync(w, tile + 16, 16);
      store_matrix_sync(sums, product(a, w), 16, mem_col_major); __syncwarp();
      out[t] = sums[7 * t];)"));
  REQUIRE(probed.verdict() == "");
  for (int t = 0; t < 32; ++t) {
    int sum = 0;
    for (int k = 0; k < 16; ++k) sum += (7 * t % 16 * 24 + k) * (16 + 7 * t / 16 * 16 + k);
    CHECK(probed.out()[t] == sum);
  }
}

TEST_CASE("the whole warp must call the tensor cores") {
  const std::string load = "load_matrix_sync(a, tile, 16);";
  expect_finding(with_wmma("fill(); A a; if (t < 16) " + load + "\n__syncthreads();"),
                 {"divergent-barrier@1", "only part of a warp", "threads (0,0,0) to (15,0,0)"});
  expect_finding(with_wmma("fill(); A a; if (t == 5) return;\n" + load), {"@2", "31 threads"});
  expect_finding(with_wmma("fill(); A a; " + load, 48), {"threads (32,0,0) to (47,0,0)"});
  expect_finding(with_wmma("fill(); A a; if (t % 2) " + load + "\nelse " + load), {"16 threads"});
  expect_clean(
      with_wmma("fill(); A a; if (t >= 32) return; if (t % 2) atomicAdd(data, 1);" + load, 48));
}

TEST_CASE("the lanes must agree on a tile's pointer and leading dimension") {
  expect_finding(with_wmma("fill(); A a; load_matrix_sync(a, tile + t / 16 * 16, 16);", 64),
                 {"divergent-barrier@1", "different pointers", "thread (16,0,0)"});
  expect_finding(with_wmma("fill(); A a; load_matrix_sync(a, tile, t < 8 ? 16 : 24);", 64),
                 {"different leading dimensions", "gives 24, and thread (0,0,0) gives 16"});
  expect_clean(
      with_wmma("fill(); A a; load_matrix_sync(a, tile + t / 32 * 16, t < 32 ? 24 : 16);", 64));
}

TEST_CASE("a tile must be aligned, in bounds, and where the whole warp can reach it") {
  const auto load = [](const std::string& arguments) {
    return with_wmma("fill(); A a; half own[256]; load_matrix_sync(a, " + arguments + ");");
  };
  expect_finding(load("tile + 8, 16"),
                 {"out-of-bounds@1", "misaligned tile at tile[8]", "32 bytes"});
  expect_finding(load("tile + 1, 16"), {"misaligned tile at tile[1]"});
  expect_finding(load("tile, 17"), {"leading dimension of 17", "multiple of 8 elements"});
  expect_finding(load("tile, 20"), {"leading dimension of 20"});
  expect_finding(load("tile + 144, 16"), {"out-of-bounds read of tile[384]"});
  expect_finding(load("own, 16"), {"wrong-result@1", "a thread's own variable"});
  expect_clean(load("tile + 128, 16"));
  expect_finding(
      with_wmma("C c; fill_fragment(c, 0); store_matrix_sync(sums, c, 20, mem_row_major);"),
      {"out-of-bounds write of sums["});
  // Tiles of bytes that lie side by side are only 16 bytes apart.
  expect_clean(with_wmma(R"(fill(); fragment<matrix_a, 16, 16, 16, signed char, row_major> a;
      load_matrix_sync(a, (signed char*)tile + 16, 32);)"));
}

TEST_CASE("an unwritten element spoils its row or column of a product, and no other") {
  const auto use = [](const std::string& a, const std::string& b, const std::string& sum) {
    return with_wmma("fill(271); A a; B w; load_matrix_sync(a, " + a +
                     ", 16); load_matrix_sync(w, " + b +
                     ", 16);\nstore_matrix_sync(sums, product(a, w), 16, mem_row_major);" +
                     "__syncwarp(); out[t] = sums[" + sum + "];");
  };
  expect_finding(use("tile + 16", "tile", "240"), {"uninitialized@1", "tile[271]"});
  expect_clean(use("tile + 16", "tile", "239 - t"));
  expect_finding(use("tile", "tile + 16", "15"), {"uninitialized@1", "tile[271]"});
  expect_clean(use("tile", "tile + 16", "t / 2 * 16 + 14"));
  expect_finding(with_wmma(R"(A a; B w; C c; fill_fragment(a, 1); fill_fragment(w, 1);
      mma_sync(c, a, w, c); out[t] = c.x[0];)"),
                 {"uninitialized", "never given a value"});
  expect_finding(with_wmma("fill(); A a; __shared__ int ld; load_matrix_sync(a, tile, ld);"),
                 {"uninitialized@1", "ld"});
}

TEST_CASE("a load or store of a tile orders no memory") {
  const std::string write = "for (int i = t; i < 256; i += 32) tile[i] = i;";
  const std::string load = "A a; load_matrix_sync(a, tile, 16);";
  expect_finding(with_wmma(write + "\n" + load), {"race on tile["});
  expect_clean(with_wmma(write + "__syncwarp();" + load));
  const std::string store =
      "{ C c; fill_fragment(c, t); store_matrix_sync(sums, c, 16, mem_row_major); }";
  expect_finding(with_wmma(store, 64), {"race on sums["});
  expect_clean(with_wmma("if (t >= 32)" + store, 64));
}

TEST_CASE("ldmatrix reads aligned rows of shared memory, from the lanes that it needs") {
  const std::string write = "rows[t] = t; __syncwarp(); ";
  const Probed probed =
      run(with_rows(write + "out[t] = load_rows(t < 8 ? rows + 28 - 4 * t : in);"));
  REQUIRE(probed.verdict() == "");
  for (int t = 0; t < 32; ++t) CHECK(probed.out()[t] == 28 - t / 4 * 4 + t % 4);
  expect_finding(with_rows(write + "load_rows(rows + 2 * t);"), {"misaligned row", "rows[2]"});
  expect_finding(with_rows(write + "load_rows(rows + 4 * t + 4);"),
                 {"out-of-bounds read of rows[32]"});
  expect_finding(with_rows("load_rows(in + 4 * t);"), {"outside shared memory"});
  expect_finding(with_rows("rows[t] = t; load_rows(rows + 4 * t);"), {"race on rows["});
  expect_finding(with_rows(write + "if (t < 8) load_rows(rows + 4 * t);"), {"only part of a warp"});
  const std::string most =
      "if (t != 6) rows[t] = t; __syncwarp(); int x = load_rows(rows + 4 * t);";
  expect_finding(with_rows(most + "out[t] = x;"), {"uninitialized", "rows[6]"});
  expect_clean(with_rows(most + "if (t != 6) out[t] = x;"));
}

TEST_CASE("what the simulator lacks of the tensor cores is named") {
  const auto names = [](const Probe& probe, const char* words) {
    const std::string verdict = run(probe).verdict();
    CHECK_MESSAGE(support::contains(verdict, words), verdict);
  };
  names(with_wmma(R"(fragment<matrix_a, 8, 8, 32, experimental::precision::s4, row_major> a;
      load_matrix_sync(a, in, 32);)"),
        "4-bit or 1-bit numbers on the tensor cores (load_matrix_sync()), on line 2");
  names({R"(asm volatile("mma.sp.sync.aligned.m16n8k16.row.col.f16.f16.f16.f16 "
      "{%0, %1}, {%2, %2}, {%2, %2}, {%2, %2}, %2, 0;" : "=r"(out[t]), "=r"(data[t]) : "r"(t));)"},
        "sparse matrices on the tensor cores");
}

}  // namespace
}  // namespace clinic::engine
