// Products of dense and sparse matrices. Dense ones are n by n, and n is a multiple of 128.
#include "harness.cuh"

__device__ float row_times_column(const float* a, const float* b, int n, int row, int col) {
  float sum = 0;
  for (int k = 0; k < n; ++k) sum += a[row * n + k] * b[k * n + col];
  return sum;
}

__global__ void matmul__uncoalesced(const float* a, const float* b, float* c, int n) {
  int row = blockIdx.x * blockDim.x + threadIdx.x;
  int col = blockIdx.y * blockDim.y + threadIdx.y;
  c[row * n + col] = row_times_column(a, b, n, row, col);
}

__global__ void matmul__coalesced(const float* a, const float* b, float* c, int n) {
  int col = blockIdx.x * blockDim.x + threadIdx.x;
  int row = blockIdx.y * blockDim.y + threadIdx.y;
  c[row * n + col] = row_times_column(a, b, n, row, col);
}

__global__ void matmul__tiled(const float* a, const float* b, float* c, int n) {
  constexpr int TILE = 32;
  __shared__ float a_tile[TILE][TILE];
  __shared__ float b_tile[TILE][TILE];
  int x = threadIdx.x;
  int y = threadIdx.y;
  int row = blockIdx.y * TILE + y;
  int col = blockIdx.x * TILE + x;
  float sum = 0;
  for (int start = 0; start < n; start += TILE) {
    a_tile[y][x] = a[row * n + start + x];
    b_tile[y][x] = b[(start + y) * n + col];
    __syncthreads();
    for (int k = 0; k < TILE; ++k) sum += a_tile[y][k] * b_tile[k][x];
    __syncthreads();
  }
  c[row * n + col] = sum;
}

// A block makes TILE by TILE outputs, and each of its threads makes ROWS by COLS of them.
template <int TILE, int ROWS, int COLS>
__device__ void multiply_in_registers(const float* a, const float* b, float* c, int n) {
  constexpr int DEPTH = 8;
  constexpr int THREADS = TILE * TILE / (ROWS * COLS);
  __shared__ float a_tile[TILE][DEPTH];
  __shared__ float b_tile[DEPTH][TILE];
  int top = blockIdx.y * TILE;
  int left = blockIdx.x * TILE;
  int y = threadIdx.x / (TILE / COLS) * ROWS;
  int x = threadIdx.x % (TILE / COLS) * COLS;
  float sums[ROWS][COLS] = {};
  for (int start = 0; start < n; start += DEPTH) {
    for (int first = 0; first < TILE * DEPTH; first += THREADS) {
      int i = first + threadIdx.x;
      a_tile[i / DEPTH][i % DEPTH] = a[(top + i / DEPTH) * n + start + i % DEPTH];
      b_tile[i / TILE][i % TILE] = b[(start + i / TILE) * n + left + i % TILE];
    }
    __syncthreads();
    for (int k = 0; k < DEPTH; ++k) {
      for (int i = 0; i < ROWS; ++i) {
        for (int j = 0; j < COLS; ++j) sums[i][j] += a_tile[y + i][k] * b_tile[k][x + j];
      }
    }
    __syncthreads();
  }
  for (int i = 0; i < ROWS; ++i) {
    for (int j = 0; j < COLS; ++j) c[(top + y + i) * n + left + x + j] = sums[i][j];
  }
}

__global__ void matmul__registers_8x1(const float* a, const float* b, float* c, int n) {
  multiply_in_registers<64, 8, 1>(a, b, c, n);
}

__global__ void matmul__registers_8x8(const float* a, const float* b, float* c, int n) {
  multiply_in_registers<128, 8, 8>(a, b, c, n);
}

void matrix_products() {
  constexpr int N = 2048;
  auto a = random_floats(N * N);
  auto b = random_floats(N * N);
  DeviceArray<float> c(N * N);
  LAUNCH(matmul__uncoalesced, dim3(N / 32, N / 8), dim3(32, 8), a, b, c, N);
  LAUNCH(matmul__coalesced, dim3(N / 32, N / 8), dim3(32, 8), a, b, c, N);
  LAUNCH(matmul__tiled, dim3(N / 32, N / 32), dim3(32, 32), a, b, c, N);
  LAUNCH(matmul__registers_8x1, dim3(N / 64, N / 64), 512, a, b, c, N);
  LAUNCH(matmul__registers_8x8, dim3(N / 128, N / 128), 256, a, b, c, N);
}

// Lane 0 gets the sum.
__device__ float warp_sum(float value) {
  for (int step = 16; step > 0; step /= 2) value += __shfl_down_sync(0xffffffff, value, step);
  return value;
}

__global__ void matvec__thread_per_row(const float* a, const float* x, float* y, int n) {
  int row = blockIdx.x * blockDim.x + threadIdx.x;
  float sum = 0;
  for (int k = 0; k < n; ++k) sum += a[row * n + k] * x[k];
  y[row] = sum;
}

__global__ void matvec__warp_per_row(const float* a, const float* x, float* y, int n) {
  int row = (blockIdx.x * blockDim.x + threadIdx.x) / 32;
  int lane = threadIdx.x % 32;
  float sum = 0;
  for (int k = lane; k < n; k += 32) sum += a[row * n + k] * x[k];
  sum = warp_sum(sum);
  if (lane == 0) y[row] = sum;
}

void vector_products() {
  constexpr int N = 4096;
  auto a = random_floats(N * N);
  auto x = random_floats(N);
  DeviceArray<float> y(N);
  LAUNCH(matvec__thread_per_row, N / 128, 128, a, x, y, N);
  LAUNCH(matvec__warp_per_row, N * 32 / 256, 256, a, x, y, N);
}

// Compressed sparse rows: row r has the entries from starts[r] up to starts[r + 1].
struct Sparse {
  int rows;
  const int* starts;
  const int* columns;
  const float* values;
};

__global__ void spmv__thread_per_row(Sparse a, const float* x, float* y) {
  int row = blockIdx.x * blockDim.x + threadIdx.x;
  if (row >= a.rows) return;
  float sum = 0;
  for (int k = a.starts[row]; k < a.starts[row + 1]; ++k) sum += a.values[k] * x[a.columns[k]];
  y[row] = sum;
}

__global__ void spmv__warp_per_row(Sparse a, const float* x, float* y) {
  int row = (blockIdx.x * blockDim.x + threadIdx.x) / 32;
  int lane = threadIdx.x % 32;
  if (row >= a.rows) return;
  float sum = 0;
  for (int k = a.starts[row] + lane; k < a.starts[row + 1]; k += 32) {
    sum += a.values[k] * x[a.columns[k]];
  }
  sum = warp_sum(sum);
  if (lane == 0) y[row] = sum;
}

void sparse_products() {
  constexpr int ROWS = 1 << 18;
  int entries = 0;
  DeviceArray<int> starts(ROWS + 1,
                          [&](int row) { return row == 0 ? 0 : entries += 32 + random_below(64); });
  auto columns = random_ints(entries, ROWS);
  auto values = random_floats(entries);
  auto x = random_floats(ROWS);
  DeviceArray<float> y(ROWS);
  Sparse a{ROWS, starts, columns, values};
  LAUNCH(spmv__thread_per_row, ROWS / 256, 256, a, x, y);
  LAUNCH(spmv__warp_per_row, ROWS * 32 / 256, 256, a, x, y);
}

int main() {
  matrix_products();
  vector_products();
  sparse_products();
}
