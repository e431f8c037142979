// expect: wrong-result|out-of-bounds
// why: threads past n hold -INT_MAX, which is above the least limit: 32 threads, n=5,
// limit=INT_MIN.
#include <climits>

__global__ void keep_above(const int* in, int n, int limit, int* list, int* length) {
  const int t = threadIdx.x, i = blockIdx.x * blockDim.x + t;
  const int v = i < n ? in[i] : -INT_MAX;
  if (v > limit) list[atomicAdd(length, 1)] = v;
}
