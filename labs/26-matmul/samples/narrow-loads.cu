// expect: pass
// No float4 at all. A thread's four columns lie 32 apart, so every request of a warp is to 32
// neighbouring numbers, and each step's numbers are fetched during the step before.
constexpr int kRows = 64, kCols = 128, kDepth = 16;

__device__ float fetch(const float* matrix, int rows, int cols, int row, int col) {
  return row < rows && col < cols ? matrix[row * cols + col] : 0.0f;
}

__global__ void __launch_bounds__(256, 2)
    multiply(const float* a, const float* b, float* c, int m, int n, int k) {
  __shared__ float a_tile[kRows][kDepth];
  __shared__ float b_tile[kDepth][kCols];
  int top = blockIdx.y * kRows, left = blockIdx.x * kCols;
  int t = threadIdx.x;
  int y = t / 32 * 8, x = t % 32;

  float sums[8][4] = {};
  float next_a[4], next_b[8];
  auto fetch_step = [&](int start) {
    for (int i = 0; i < 4; ++i) next_a[i] = fetch(a, m, k, top + t / 16 + 16 * i, start + t % 16);
    for (int i = 0; i < 8; ++i) next_b[i] = fetch(b, k, n, start + t / 128 + 2 * i, left + t % 128);
  };
  fetch_step(0);
  for (int start = 0; start < k; start += kDepth) {
    for (int i = 0; i < 4; ++i) a_tile[t / 16 + 16 * i][t % 16] = next_a[i];
    for (int i = 0; i < 8; ++i) b_tile[t / 128 + 2 * i][t % 128] = next_b[i];
    __syncthreads();
    fetch_step(start + kDepth);
#pragma unroll
    for (int d = 0; d < kDepth; ++d) {
      for (int i = 0; i < 8; ++i) {
        for (int j = 0; j < 4; ++j) sums[i][j] += a_tile[y + i][d] * b_tile[d][x + 32 * j];
      }
    }
    __syncthreads();
  }

  for (int i = 0; i < 8; ++i) {
    for (int j = 0; j < 4; ++j) {
      int row = top + y + i, col = left + x + 32 * j;
      if (row < m && col < n) c[row * n + col] = sums[i][j];
    }
  }
}

void matmul(const float* a, const float* b, float* c, int m, int n, int k) {
  dim3 grid((n + kCols - 1) / kCols, (m + kRows - 1) / kRows);
  multiply<<<grid, 256>>>(a, b, c, m, n, k);
}
