// The parser and the reader of debug information, against what this machine's toolkit emits.
#include <doctest/doctest.h>

#include <algorithm>

#include "compile/compiler.hpp"
#include "ptx/debug_info.hpp"
#include "ptx/parser.hpp"

using namespace clinic;

namespace {

constexpr const char* kSource = R"(#include <cooperative_groups.h>
#include <cub/block/block_scan.cuh>
namespace tables { __constant__ short weights[3][5]; }
__forceinline__ __device__ int pick(int i) {
  int choices[7] = {};
  choices[i] = i;
  return choices[3];
}
__global__ void scan(const double* __restrict__ in, int* out) {
  typedef float Row[17];
  __shared__ volatile Row tile[16];
  __shared__ cub::BlockScan<int, 128>::TempStorage storage;
  int x = in[0];
  cub::BlockScan<int, 128>(storage).InclusiveSum(x, x);
  x = cooperative_groups::tiled_partition<16>(cooperative_groups::this_thread_block()).shfl(x, 1);
  asm("{ .reg .pred p; L: add.s32 %0, %0, 1; setp.lt.s32 p, %0, 3; @p bra L; }" : "+r"(x));
  printf("%d", x);
  *out = tile[x][x] + tables::weights[x][x] + pick(x);
}
)";

}  // namespace

TEST_CASE("the PTX of a kernel with CUB, groups and assembly is read, with its names") {
  std::string source = kSource;
  SUBCASE("from NVRTC") { source += "#ifndef __CUDACC_RTC__\n#error\n#endif\n"; }
  SUBCASE("from nvcc, which host code takes") { source += "int main() {}\n"; }
  const compile::Build build = compile::Compiler().build(
      {"scan.cu", source}, {"scan", "const double* in, int* out"}, compile::Form::debug_ptx);
  REQUIRE(build.status == compile::Build::Status::built);

  const ptx::Module module = ptx::parse(build.ptx);
  const auto kernel = std::ranges::find(module.functions, build.kernel_name, &ptx::Function::name);
  REQUIRE(kernel != module.functions.end());
  CHECK(std::ranges::any_of(kernel->instructions, [&](const ptx::Instruction& instruction) {
    return instruction.opcode == "setp.lt.s32" && instruction.location.line == 16;
  }));

  const ptx::DebugInfo info = ptx::read_debug_info(module);
  std::map<std::string, ptx::SourceVariable> by_name;
  for (const auto& [name, variable] : info.variables) {
    CHECK(ptx::plain_name(name) == variable.name);
    by_name[variable.name] = variable;
  }
  for (const auto& [depot, frame] : info.depots) {
    for (const auto& [offset, variable] : frame) by_name[variable.name] = variable;
  }
  using Extents = std::vector<std::uint64_t>;
  CHECK(by_name["tile"].extents == Extents{16, 17});
  CHECK(by_name["weights"].declared.line == 3);
  CHECK(by_name["weights"].element_size == 2);
  CHECK(by_name["choices"].extents == Extents{7});
  CHECK(info.parameters.at(build.kernel_name).at(0).pointee_size == 8);
}

TEST_CASE("a shared variable that only functions read has the type that they read") {
  const std::string source = R"(
    __device__ double at(int i, const double* values) { return values[i]; }
    __global__ void keep(double* out) {
      __shared__ float sum, bins[8];
      __shared__ double values[4];
      __shared__ int flag;
      sum = 0.5f; bins[threadIdx.x] = 1.0f; values[threadIdx.x] = 2.0;
      *out = atomicAdd(&sum, 1) + atomicAdd(&bins[threadIdx.y], 1) + atomicMax(&flag, 1) +
             at(threadIdx.y, values);
    })";
  const compile::Build build = compile::Compiler().build(
      {"keep.cu", source}, {"keep", "double* out"}, compile::Form::debug_ptx);
  REQUIRE(build.status == compile::Build::Status::built);
  using enum ptx::Number;
  std::map<std::string, ptx::Number> numbers;
  for (const auto& [name, variable] : ptx::read_debug_info(ptx::parse(build.ptx)).variables)
    numbers[variable.name] = variable.number;
  CHECK(numbers["sum"] == floating);
  CHECK(numbers["bins"] == floating);
  CHECK(numbers["values"] == floating);
  CHECK(numbers["flag"] == signed_integer);
}
