// expect: wrong-result
// why: warp totals are published by atomicMax into slots preset to -INT_MAX, which is not the
// least int: 64 threads, n=64, in[0]=INT_MIN and the rest 0.
#include <climits>

// How many lanes this warp has, and their mask.
__device__ int warp_lanes() { return min(32, (int)(blockDim.x - (threadIdx.x & ~31u))); }
__device__ unsigned warp_mask() { return 0xffffffffu >> (32 - warp_lanes()); }

__device__ unsigned warp_scan(unsigned v) {
  for (int d = 1; d < 32; d *= 2) {
    const unsigned o = __shfl_up_sync(warp_mask(), v, d);
    if (threadIdx.x % 32 >= d) v += o;
  }
  return v;
}

__global__ void scan_blocks(const int* in, int n, int* out) {
  const int t = threadIdx.x, w = blockDim.x, i = blockIdx.x * w + t;
  unsigned v = i < n ? in[i] : 0;
  __shared__ int part[32];
  if (t < 32) part[t] = -INT_MAX;
  __syncthreads();
  v = warp_scan(v);
  if (t % 32 == 31) atomicMax(&part[t / 32], (int)v);
  __syncthreads();
  for (int j = 0; j < t / 32; j++) v += part[j];
  if (i < n) out[i] = v;
}
