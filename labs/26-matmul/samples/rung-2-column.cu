// expect: budget
// Each thread keeps a column of eight outputs in registers, so one number of b serves eight sums.
constexpr int kSide = 32;
constexpr int kPatch = 8;

__global__ void multiply(const float* a, const float* b, float* c, int m, int n, int k) {
  __shared__ float a_tile[kSide][kSide];
  __shared__ float b_tile[kSide][kSide];
  int y = threadIdx.y * kPatch, x = threadIdx.x;
  int row = blockIdx.y * kSide + y;
  int col = blockIdx.x * kSide + x;

  float sums[kPatch] = {};
  for (int start = 0; start < k; start += kSide) {
    for (int i = 0; i < kPatch; ++i) {
      a_tile[y + i][x] = row + i < m && start + x < k ? a[(row + i) * k + start + x] : 0.0f;
      b_tile[y + i][x] = start + y + i < k && col < n ? b[(start + y + i) * n + col] : 0.0f;
    }
    __syncthreads();
    for (int d = 0; d < kSide; ++d) {
      float from_b = b_tile[d][x];
      for (int i = 0; i < kPatch; ++i) sums[i] += a_tile[y + i][d] * from_b;
    }
    __syncthreads();
  }
  for (int i = 0; i < kPatch; ++i) {
    if (row + i < m && col < n) c[(row + i) * n + col] = sums[i];
  }
}

void matmul(const float* a, const float* b, float* c, int m, int n, int k) {
  dim3 grid((n + kSide - 1) / kSide, (m + kSide - 1) / kSide);
  multiply<<<grid, dim3(kSide, kSide / kPatch)>>>(a, b, c, m, n, k);
}
