// expect: wrong-result
// why: a thread's share of the row is kept in 16 bits: 1 thread, cols=70000, all ones gives 4464.
__global__ void row_sums(const float* in, int cols, float* sums) {
  const int t = threadIdx.x, w = blockDim.x;
  const float* row = in + (size_t)blockIdx.x * cols;
  float v = 0;
  const unsigned short rounds = (cols + w - 1) / w;
  for (int r = 0; r < rounds; r++)
    if (r * w + t < cols) v += row[r * w + t];
  __shared__ float s[1024];
  s[t] = v;
  __syncthreads();
  for (int live = w; live > 1; live = (live + 1) / 2) {
    if (t < live / 2) s[t] += s[t + (live + 1) / 2];
    __syncthreads();
  }
  if (t == 0) sums[blockIdx.x] = s[0];
}
