// expect: uninitialized
// why: warps with no column write no partial, and cols / 32 + 1 counts one too many when cols is a
// multiple of 32 below the block. 128 threads, cols = 64.
__global__ void row_sums(const float* in, int cols, float* sums) {
  __shared__ float part[32];
  const int t = threadIdx.x, len = blockDim.x;
  const float* row = in + (size_t)blockIdx.x * cols;
  float v = 0.f;
  for (int j = t; j < cols; j += len) v += row[j];
  const int lane = t & 31, w = t >> 5, warps = (len + 31) / 32, width = min(32, len - 32 * w);
  const unsigned mask = 0xffffffffu >> (32 - width);
  for (int d = 16; d; d >>= 1) {
    const float o = __shfl_sync(mask, v, min(lane + d, width - 1));
    if (lane + d < width) v += o;
  }
  if (lane == 0 && t < cols) part[w] = v;
  __syncthreads();
  if (t == 0) {
    float total = 0.f;
    const int busy = min(warps, cols / 32 + 1);
    for (int j = 0; j < busy; ++j) total += part[j];
    sums[blockIdx.x] = total;
  }
}
