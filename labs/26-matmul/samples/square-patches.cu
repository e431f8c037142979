// expect: pass
// Patches of 8 by 8, in four quarters that lie half a tile apart, so that a warp reads shared
// memory without conflicts. The tile of a is stored transposed, and each step's numbers are fetched
// during the step before.
constexpr int kSide = 128, kHalf = kSide / 2;
constexpr int kDepth = 8;

__device__ float4 fetch(const float* matrix, int rows, int cols, int row, int col) {
  return row < rows && col < cols ? *(const float4*)&matrix[row * cols + col] : float4{};
}

__global__ void __launch_bounds__(256, 2)
    multiply(const float* a, const float* b, float* c, int m, int n, int k) {
  alignas(float4) __shared__ float a_tile[kDepth][kSide + 4];
  alignas(float4) __shared__ float b_tile[kDepth][kSide];
  int top = blockIdx.y * kSide, left = blockIdx.x * kSide;
  int t = threadIdx.x;
  int a_y = t / 2, a_x = t % 2 * 4;
  int b_y = t / 32, b_x = t % 32 * 4;
  int y = t / 16 * 4, x = t % 16 * 4;

  alignas(float4) float sums[8][8] = {};
  float4 next_a = fetch(a, m, k, top + a_y, a_x);
  float4 next_b = fetch(b, k, n, b_y, left + b_x);
  for (int next = kDepth; next < k + kDepth; next += kDepth) {
    a_tile[a_x][a_y] = next_a.x;
    a_tile[a_x + 1][a_y] = next_a.y;
    a_tile[a_x + 2][a_y] = next_a.z;
    a_tile[a_x + 3][a_y] = next_a.w;
    *(float4*)&b_tile[b_y][b_x] = next_b;
    __syncthreads();
    next_a = fetch(a, m, k, top + a_y, next + a_x);
    next_b = fetch(b, k, n, next + b_y, left + b_x);
#pragma unroll
    for (int d = 0; d < kDepth; ++d) {
      alignas(float4) float from_a[8], from_b[8];
      for (int half = 0; half < 2; ++half) {
        *(float4*)&from_a[4 * half] = *(float4*)&a_tile[d][y + kHalf * half];
        *(float4*)&from_b[4 * half] = *(float4*)&b_tile[d][x + kHalf * half];
      }
      for (int i = 0; i < 8; ++i) {
        for (int j = 0; j < 8; ++j) sums[i][j] += from_a[i] * from_b[j];
      }
    }
    __syncthreads();
  }

  for (int i = 0; i < 8; ++i) {
    for (int half = 0; half < 2; ++half) {
      int row = top + y + i / 4 * kHalf + i % 4, col = left + x + kHalf * half;
      if (row < m && col < n) *(float4*)&c[row * n + col] = *(float4*)&sums[i][4 * half];
    }
  }
}

void matmul(const float* a, const float* b, float* c, int m, int n, int k) {
  dim3 grid((n + kSide - 1) / kSide, (m + kSide - 1) / kSide);
  multiply<<<grid, 256>>>(a, b, c, m, n, k);
}
