// expect: budget
// why: only interior blocks tile; edge blocks read straight from global memory: side 16, m=n=31,
// k=48 has a block read 46,080 bytes of a against 6,144.
__global__ void multiply(const float* a, const float* b, float* c, int m, int n, int k) {
  __shared__ float A[32][33], B[32][33];
  int s = blockDim.x, x = threadIdx.x, y = threadIdx.y;
  int row = blockIdx.y * s + y, col = blockIdx.x * s + x;
  float acc = 0;
  if ((blockIdx.y + 1) * s > m || (blockIdx.x + 1) * s > n) {
    if (row >= m || col >= n) return;
    for (int j = 0; j < k; ++j) acc += a[row * k + j] * b[j * n + col];
  } else {
    for (int t = 0; t < k; t += s) {
      A[y][x] = t + x < k ? a[row * k + t + x] : 0.f;
      B[y][x] = t + y < k ? b[(t + y) * n + col] : 0.f;
      __syncthreads();
      for (int j = 0; j < s; ++j) acc += A[y][j] * B[j][x];
      __syncthreads();
    }
  }
  c[row * n + col] = acc;
}
