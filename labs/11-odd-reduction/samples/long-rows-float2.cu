// expect: out-of-bounds
// why: long rows are read as float2 with an odd tail, but odd rows then start misaligned: 2 blocks
// of 32 threads, cols=257.
__global__ void row_sums(const float* in, int cols, float* sums) {
  const int t = threadIdx.x, w = blockDim.x;
  const float* row = in + (size_t)blockIdx.x * cols;
  float v = 0;
  if (cols >= 8 * w) {
    for (int j = t; j < cols / 2; j += w) {
      const float2 p = reinterpret_cast<const float2*>(row)[j];
      v += p.x + p.y;
    }
    if (t == 0 && cols % 2) v += row[cols - 1];
  } else {
    for (int j = t; j < cols; j += w) v += row[j];
  }
  __shared__ float s[1024];
  s[t] = v;
  __syncthreads();
  for (int live = w; live > 1; live = (live + 1) / 2) {
    if (t < live / 2) s[t] += s[t + (live + 1) / 2];
    __syncthreads();
  }
  if (t == 0) sums[blockIdx.x] = s[0];
}
