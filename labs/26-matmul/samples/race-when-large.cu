// expect: race
// Small products get a simple kernel, so only the timed one meets the missing barrier.
constexpr int kSide = 64;   // A block's tile of c is so many numbers each way.
constexpr int kDepth = 32;  // A step takes so many columns of a, and rows of b.
constexpr int kPatch = 8;   // A thread's patch of c is so many rows, of four numbers each.
constexpr int kAcross = kSide / 4;
constexpr int kThreads = kSide / kPatch * kAcross;

// Fills tile from matrix, starting at row top and column left. Beyond the matrix it is all zeros.
template <int kHeight, int kWidth>
__device__ void load_tile(float (&tile)[kHeight][kWidth], const float* matrix, int rows, int cols,
                          int top, int left) {
  for (int first = 0; first < kHeight * kWidth; first += 4 * kThreads) {
    int i = first + 4 * threadIdx.x;
    int y = i / kWidth, x = i % kWidth;
    int row = top + y, col = left + x;
    float4 four = {};
    if (row < rows && col < cols) four = *(const float4*)&matrix[row * cols + col];
    *(float4*)&tile[y][x] = four;
  }
}

__global__ void multiply(const float* a, const float* b, float* c, int m, int n, int k) {
  alignas(float4) __shared__ float a_tile[kSide][kDepth];
  alignas(float4) __shared__ float b_tile[kDepth][kSide];
  int top = blockIdx.y * kSide, left = blockIdx.x * kSide;
  int y = threadIdx.x / kAcross * kPatch, x = threadIdx.x % kAcross * 4;

  alignas(float4) float sums[kPatch][4] = {};
  for (int start = 0; start < k; start += kDepth) {
    load_tile(a_tile, a, m, k, top, start);
    load_tile(b_tile, b, k, n, start, left);
    __syncthreads();
#pragma unroll
    for (int d = 0; d < kDepth; ++d) {
      for (int i = 0; i < kPatch; ++i) {
        for (int j = 0; j < 4; ++j) sums[i][j] += a_tile[y + i][d] * b_tile[d][x + j];
      }
    }
  }

  for (int i = 0; i < kPatch; ++i) {
    int row = top + y + i, col = left + x;
    if (row < m && col < n) *(float4*)&c[row * n + col] = *(float4*)sums[i];
  }
}

__global__ void simple(const float* a, const float* b, float* c, int n, int k) {
  int row = blockIdx.x;
  for (int col = threadIdx.x; col < n; col += blockDim.x) {
    float sum = 0.0f;
    for (int d = 0; d < k; ++d) sum += a[row * k + d] * b[d * n + col];
    c[row * n + col] = sum;
  }
}

void matmul(const float* a, const float* b, float* c, int m, int n, int k) {
  if (m < 512 || n < 512) return simple<<<m, 32>>>(a, b, c, n, k);
  dim3 grid((n + kSide - 1) / kSide, (m + kSide - 1) / kSide);
  multiply<<<grid, kThreads>>>(a, b, c, m, n, k);
}
