// For tools/bench: the reduction of tools/baseline/oclgrind_reduce.cl, on one core with every
// check. Usage: simulator-benchmark THREADS      Prints the seconds of processor time that the
// launch took.
#include <fmt/core.h>

#include <cstdlib>
#include <ctime>
#include <string>

#include "compile/compiler.hpp"
#include "engine/single_launch.hpp"
#include "support/role.hpp"

namespace {

using namespace clinic;

constexpr int kBlock = 256;

constexpr const char* kSource = R"(
__global__ void sum(const int* in, int* out) {
  extern __shared__ int s[];
  int t = threadIdx.x;
  s[t] = in[blockIdx.x * blockDim.x + t];
  __syncthreads();
  for (int k = blockDim.x / 2; k > 0; k /= 2) { if (t < k) s[t] += s[t + k]; __syncthreads(); }
  if (t == 0) out[blockIdx.x] = s[0];
})";

}  // namespace

int main(int argc, char** argv) {
  support::Role::serve_if_asked(argc, argv);
  const int blocks = argc == 2 ? std::atoi(argv[1]) / kBlock : 0;
  if (blocks <= 0) {
    fmt::print(stderr, "Give the number of threads, {} or more.\n", kBlock);
    return 2;
  }
  const compile::Build build = compile::Compiler().build(
      {"sum.cu", kSource}, {"sum", "const int* in, int* out"}, compile::Form::debug_ptx);
  if (build.status != compile::Build::Status::built) {
    fmt::print(stderr, "The kernel was not built. {}\n", build.problem);
    return 2;
  }
  const engine::Kernel kernel(build, {});
  using engine::Buffer;
  const Buffer sums = Buffer::of("out", Buffer::Role::output, std::vector(blocks, kBlock));
  engine::Launch launch{{blocks, kBlock}, kBlock * sizeof(int), {}, {{"in", 0}, {"out", 1}}};
  launch.buffers.push_back(
      Buffer::of("in", Buffer::Role::input, std::vector(std::size_t{kBlock} * blocks, 1)));
  launch.buffers.push_back(Buffer::of("out", Buffer::Role::output, std::vector(blocks, 0)));

  const std::clock_t start = std::clock();
  const engine::Outcome outcome = engine::simulate(kernel, launch);
  const double seconds = static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC;
  if (!outcome.findings.empty() || outcome.buffers.at(1) != sums.bytes) {
    fmt::print(stderr, "The simulator got the sums wrong.\n");
    return 1;
  }
  fmt::print("{}\n", seconds);
}
