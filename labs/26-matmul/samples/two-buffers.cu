// expect: pass
// Small tiles, so that a multiprocessor holds several blocks. Two pairs of them take turns: one is
// filled while the other is used, and a step needs one barrier.
constexpr int kSide = 64;
constexpr int kDepth = 16;
constexpr int kPatch = 8;

__device__ float4 fetch(const float* matrix, int rows, int cols, int row, int col) {
  return row < rows && col < cols ? *(const float4*)&matrix[row * cols + col] : float4{};
}

__global__ void multiply(const float* a, const float* b, float* c, int m, int n, int k) {
  alignas(float4) __shared__ float a_tiles[2][kSide][kDepth];
  alignas(float4) __shared__ float b_tiles[2][kDepth][kSide];
  int top = blockIdx.y * kSide, left = blockIdx.x * kSide;
  int y = threadIdx.x / 16, x = threadIdx.x % 16 * 4;
  int a_y = threadIdx.x / 4, a_x = threadIdx.x % 4 * 4;

  alignas(float4) float sums[kPatch][4] = {};
  float4 next_a[2], next_b[2];
  auto fetch_step = [&](int start) {
    for (int half = 0; half < 2; ++half) {
      next_a[half] = fetch(a, m, k, top + a_y + 32 * half, start + a_x);
      next_b[half] = fetch(b, k, n, start + y + 8 * half, left + x);
    }
  };
  fetch_step(0);
  for (int start = 0, turn = 0; start < k; start += kDepth, turn ^= 1) {
    for (int half = 0; half < 2; ++half) {
      *(float4*)&a_tiles[turn][a_y + 32 * half][a_x] = next_a[half];
      *(float4*)&b_tiles[turn][y + 8 * half][x] = next_b[half];
    }
    __syncthreads();
    fetch_step(start + kDepth);
#pragma unroll
    for (int d = 0; d < kDepth; ++d) {
      for (int i = 0; i < kPatch; ++i) {
        float from_a = a_tiles[turn][y + 8 * i][d];
        for (int j = 0; j < 4; ++j) sums[i][j] += from_a * b_tiles[turn][d][x + j];
      }
    }
  }

  for (int i = 0; i < kPatch; ++i) {
    int row = top + y + 8 * i, col = left + x;
    if (row < m && col < n) *(float4*)&c[row * n + col] = *(float4*)sums[i];
  }
}

void matmul(const float* a, const float* b, float* c, int m, int n, int k) {
  dim3 grid((n + kSide - 1) / kSide, (m + kSide - 1) / kSide);
  multiply<<<grid, 128>>>(a, b, c, m, n, k);
}
