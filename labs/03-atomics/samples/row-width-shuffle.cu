// expect: wrong-result
// why: takes any blockDim.x that is a multiple of 8 and at most 32 as a shuffle width: one block
// (24,4), in all 1.0 does not add 96.
__global__ void block_totals(const float* in, float* totals) {
  int t = threadIdx.x + blockDim.x * (threadIdx.y + blockDim.y * threadIdx.z);
  int nt = blockDim.x * blockDim.y * blockDim.z;
  int b = blockIdx.x + gridDim.x * (blockIdx.y + gridDim.y * blockIdx.z), id = b * nt + t;
  int lane = t % 32, lanes = min(32, nt - (t - lane));
  unsigned mask = ~0u >> (32 - lanes);
  float v = in[id];
  if (blockDim.x <= 32 && blockDim.x % 8 == 0 && nt % 32 == 0) {
    for (int d = blockDim.x / 2; d; d /= 2) v += __shfl_down_sync(mask, v, d);
    if (threadIdx.x) return;
  }
  atomicAdd(&totals[b], v);
}
