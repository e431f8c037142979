// expect: wrong-result
// why: warp sums are parked as halves, which lose eighths from 256 up: <<<1, 32>>>, 31 values of 9
// and one of 9.125.
#include <cuda_fp16.h>

__global__ void block_totals(const float* in, float* totals) {
  const int t = threadIdx.x + blockDim.x * (threadIdx.y + blockDim.y * threadIdx.z);
  const int T = blockDim.x * blockDim.y * blockDim.z;
  const size_t b = blockIdx.x + (size_t)gridDim.x * (blockIdx.y + (size_t)gridDim.y * blockIdx.z);
  const int lane = t & 31, warp = t >> 5, live = min(32, T - 32 * warp);
  const unsigned mask = 0xffffffffu >> (32 - live);
  float v = in[b * T + t];
  for (int d = 16; d; d >>= 1) {
    const float o = __shfl_down_sync(mask, v, d);
    if (lane + d < live) v += o;
  }
  __shared__ __half part[32];
  if (lane == 0) part[warp] = __float2half(v);
  __syncthreads();
  if (t == 0) {
    float s = 0;
    for (int w = 0; w * 32 < T; ++w) s += __half2float(part[w]);
    totals[b] += s;
  }
}
