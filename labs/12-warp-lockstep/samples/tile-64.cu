// expect: pass
// why: the atomics of a tile of two warps are the toolkit's own.
#include <cooperative_groups.h>
#include <cooperative_groups/reduce.h>
namespace cg = cooperative_groups;
__global__ void sum_blocks(const int* in, int n, int* sums) {
  int t = threadIdx.x, id = blockIdx.x * blockDim.x + t;
  int v = id < n ? in[id] : 0;
  __shared__ int p[16];
  auto b = cg::this_thread_block();
  auto g = cg::tiled_partition<64>(b);
  v = cg::reduce(g, v, cg::plus<int>());
  if (g.thread_rank() == 0) p[t / 64] = v;
  b.sync();
  if (!t) {
    v = 0;
    for (int i = 0; i < blockDim.x / 64; i++) v += p[i];
    sums[blockIdx.x] = v;
  }
}
