// Sums of rows and columns, batches of small products, and products with a transposed matrix.
#include "../harness.cuh"

__global__ void column_sums__thread_per_column(float* sums, const float* a, int rows, int cols) {
  int col = blockIdx.x * blockDim.x + threadIdx.x;
  if (col >= cols) return;
  float sum = 0;
  for (int row = 0; row < rows; row++) sum += a[row * cols + col];
  sums[col] = sum;
}

__global__ void column_sums__block_per_column(float* sums, const float* a, int rows, int cols) {
  __shared__ float parts[128];
  float sum = 0;
  for (int row = threadIdx.x; row < rows; row += 128) sum += a[row * cols + blockIdx.x];
  parts[threadIdx.x] = sum;
  for (int half = 64; half > 0; half >>= 1) {
    __syncthreads();
    if (threadIdx.x < half) parts[threadIdx.x] += parts[threadIdx.x + half];
  }
  if (threadIdx.x == 0) sums[blockIdx.x] = parts[0];
}

// sums starts as zeros.
__global__ void column_sums__strips(float* sums, const float* a, int rows, int cols) {
  int col = blockIdx.x * blockDim.x + threadIdx.x;
  if (col >= cols) return;
  float sum = 0;
  for (int row = blockIdx.y; row < rows; row += gridDim.y) sum += a[row * cols + col];
  atomicAdd(&sums[col], sum);
}

__global__ void row_sums__thread_per_row(float* sums, const float* a, int rows, int cols) {
  int row = blockIdx.x * blockDim.x + threadIdx.x;
  if (row >= rows) return;
  float sum = 0;
  for (int col = 0; col < cols; col++) sum += a[row * cols + col];
  sums[row] = sum;
}

__global__ void row_sums__block_per_row(float* sums, const float* a, int cols) {
  float sum = 0;
  for (int col = threadIdx.x; col < cols; col += 32) sum += a[blockIdx.x * cols + col];
  for (int delta = 16; delta > 0; delta >>= 1) sum += __shfl_down_sync(0xffffffff, sum, delta);
  if (threadIdx.x == 0) sums[blockIdx.x] = sum;
}

void sums() {
  constexpr int ROWS = 8000;
  constexpr int COLS = 2100;
  // The same numbers also serve as a matrix with short rows.
  constexpr int SHORT = 50;
  constexpr int MANY = ROWS * COLS / SHORT;
  auto a = random_floats(ROWS * COLS);
  DeviceArray<float> out(MANY);
  LAUNCH(column_sums__thread_per_column, blocks_for(COLS, 128), 128, out, a, ROWS, COLS);
  LAUNCH(column_sums__block_per_column, COLS, 128, out, a, ROWS, COLS);
  out.clear();
  LAUNCH(column_sums__strips, dim3(blocks_for(COLS, 128), 100), 128, out, a, ROWS, COLS);
  LAUNCH(row_sums__thread_per_row, blocks_for(MANY, 256), 256, out, a, MANY, SHORT);
  LAUNCH(row_sums__block_per_row, MANY, 32, out, a, SHORT);
}

constexpr int SMALL = 8;
constexpr int CELLS = SMALL * SMALL;

__device__ float product_cell(const float* a, const float* b, int cell) {
  float sum = 0;
  for (int k = 0; k < SMALL; k++) sum += a[cell / SMALL * SMALL + k] * b[k * SMALL + cell % SMALL];
  return sum;
}

__global__ void batched__thread_per_matrix(float* c, const float* a, const float* b) {
  int first = (blockIdx.x * blockDim.x + threadIdx.x) * CELLS;
  for (int cell = 0; cell < CELLS; cell++) {
    c[first + cell] = product_cell(a + first, b + first, cell);
  }
}

__global__ void batched__block_per_matrix(float* c, const float* a, const float* b) {
  int first = blockIdx.x * CELLS;
  c[first + threadIdx.x] = product_cell(a + first, b + first, threadIdx.x);
}

constexpr int PER_BLOCK = 8;

__global__ void batched__shared(float* c, const float* a, const float* b) {
  __shared__ float left[PER_BLOCK][CELLS];
  __shared__ float right[PER_BLOCK][CELLS];
  int i = (blockIdx.x * PER_BLOCK + threadIdx.y) * CELLS + threadIdx.x;
  left[threadIdx.y][threadIdx.x] = a[i];
  right[threadIdx.y][threadIdx.x] = b[i];
  __syncthreads();
  c[i] = product_cell(left[threadIdx.y], right[threadIdx.y], threadIdx.x);
}

void batches() {
  constexpr int MATRICES = 1 << 18;
  auto a = random_floats(MATRICES * CELLS);
  auto b = random_floats(MATRICES * CELLS);
  DeviceArray<float> c(MATRICES * CELLS);
  LAUNCH(batched__thread_per_matrix, MATRICES / 128, 128, c, a, b);
  LAUNCH(batched__block_per_matrix, MATRICES, CELLS, c, a, b);
  LAUNCH(batched__shared, MATRICES / PER_BLOCK, dim3(CELLS, PER_BLOCK), c, a, b);
}

// scores is queries times the transpose of keys. Both have n rows of depth numbers.
// Blocks are 16 by 16.
__global__ void scores__tiled(float* scores, const float* queries, const float* keys, int n,
                              int depth) {
  __shared__ float query_tile[16][16];
  __shared__ float key_tile[16][16];
  int tx = threadIdx.x;
  int ty = threadIdx.y;
  float sum = 0;
  for (int base = 0; base < depth; base += 16) {
    query_tile[ty][tx] = queries[(blockIdx.y * 16 + ty) * depth + base + tx];
    key_tile[ty][tx] = keys[(blockIdx.x * 16 + ty) * depth + base + tx];
    __syncthreads();
    for (int k = 0; k < 16; k++) sum += query_tile[ty][k] * key_tile[tx][k];
    __syncthreads();
  }
  scores[(blockIdx.y * 16 + ty) * n + blockIdx.x * 16 + tx] = sum;
}

// Each thread makes EACH by EACH scores, which lie 16 apart.
template <int EACH>
__device__ void score_patch(float* scores, const float* queries, const float* keys, int n,
                            int depth) {
  constexpr int TILE = 16 * EACH;
  __shared__ float query_tile[16][TILE + 1];
  __shared__ float key_tile[16][TILE + 1];
  int tx = threadIdx.x;
  int ty = threadIdx.y;
  int top = blockIdx.y * TILE;
  int left = blockIdx.x * TILE;
  float sums[EACH][EACH] = {};
  for (int base = 0; base < depth; base += 16) {
    for (int i = 0; i < EACH; i++) {
      query_tile[tx][ty + 16 * i] = queries[(top + ty + 16 * i) * depth + base + tx];
      key_tile[tx][ty + 16 * i] = keys[(left + ty + 16 * i) * depth + base + tx];
    }
    __syncthreads();
    for (int k = 0; k < 16; k++) {
      for (int i = 0; i < EACH; i++) {
        for (int j = 0; j < EACH; j++) {
          sums[i][j] += query_tile[k][ty + 16 * i] * key_tile[k][tx + 16 * j];
        }
      }
    }
    __syncthreads();
  }
  for (int i = 0; i < EACH; i++) {
    for (int j = 0; j < EACH; j++)
      scores[(top + ty + 16 * i) * n + left + tx + 16 * j] = sums[i][j];
  }
}

__global__ void scores__registers_4x4(float* scores, const float* queries, const float* keys, int n,
                                      int depth) {
  score_patch<4>(scores, queries, keys, n, depth);
}

// Four blocks on a multiprocessor leave each thread 64 registers, too few for 64 sums.
__global__ void __launch_bounds__(256, 4)
    scores__spilled(float* scores, const float* queries, const float* keys, int n, int depth) {
  score_patch<8>(scores, queries, keys, n, depth);
}

void attention_scores() {
  constexpr int TOKENS = 4096;
  constexpr int DEPTH = 256;
  auto queries = random_floats(TOKENS * DEPTH);
  auto keys = random_floats(TOKENS * DEPTH);
  DeviceArray<float> out(TOKENS * TOKENS);
  auto tiles = [](int side) { return dim3(TOKENS / side, TOKENS / side); };
  dim3 block(16, 16);
  LAUNCH(scores__tiled, tiles(16), block, out, queries, keys, TOKENS, DEPTH);
  LAUNCH(scores__registers_4x4, tiles(64), block, out, queries, keys, TOKENS, DEPTH);
  LAUNCH(scores__spilled, tiles(128), block, out, queries, keys, TOKENS, DEPTH);
}

int main() {
  sums();
  batches();
  attention_scores();
}
