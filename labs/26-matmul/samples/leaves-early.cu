// expect: uninitialized
// The starter's guard stays, so threads with no output do not load their part of the tiles.
constexpr int kSide = 32;

__global__ void multiply(const float* a, const float* b, float* c, int m, int n, int k) {
  __shared__ float a_tile[kSide][kSide];
  __shared__ float b_tile[kSide][kSide];
  int y = threadIdx.y, x = threadIdx.x;
  int row = blockIdx.y * kSide + y;
  int col = blockIdx.x * kSide + x;
  if (row >= m || col >= n) return;

  float sum = 0.0f;
  for (int start = 0; start < k; start += kSide) {
    a_tile[y][x] = start + x < k ? a[row * k + start + x] : 0.0f;
    b_tile[y][x] = start + y < k ? b[(start + y) * n + col] : 0.0f;
    __syncthreads();
    for (int d = 0; d < kSide; ++d) sum += a_tile[y][d] * b_tile[d][x];
    __syncthreads();
  }
  c[row * n + col] = sum;
}

void matmul(const float* a, const float* b, float* c, int m, int n, int k) {
  dim3 grid((n + kSide - 1) / kSide, (m + kSide - 1) / kSide);
  multiply<<<grid, dim3(kSide, kSide)>>>(a, b, c, m, n, k);
}
