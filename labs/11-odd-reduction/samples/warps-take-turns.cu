// expect: budget
// why: warps add in turn, two barriers each, after one to clear: 1024 threads, cols=1024 passes 65
// barriers.

__global__ void row_sums(const float* in, int cols, float* sums) {
  int t = threadIdx.x, nt = blockDim.x, lane = t & 31, w = t >> 5;
  int lanes = min(32, nt - 32 * w);
  unsigned mask = 0xffffffffu >> (32 - lanes);
  const float* row = in + (size_t)blockIdx.x * cols;
  float v = 0;
  for (int j = t; j < cols; j += nt) v += row[j];
  for (int o = 16; o; o >>= 1) {
    float u = __shfl_sync(mask, v, min(lane + o, lanes - 1));
    if (lane + o < lanes) v += u;
  }
  __shared__ float total;
  if (t == 0) total = 0;
  __syncthreads();
  for (int j = 0; j < (nt + 31) / 32; ++j) {
    float seen = t == 32 * j ? total : 0.f;
    __syncthreads();
    if (t == 32 * j) total = seen + v;
    __syncthreads();
  }
  if (t == 0) sums[blockIdx.x] = total;
}
