// Set c to the matrix product of a and b. a has m rows of k numbers, b has k rows of n, and c has
// m rows of n. Each is stored row after row, with no padding. The sums may be added in any order.
//
// Blocks are square, from 1 by 1 to 32 by 32 threads, and there are just enough to cover c, x
// across and y down. m, n and k are at least 1, and need not be multiples of the block's side.
// No number is larger than 10^12 either way. c starts as garbage.
// Budget: with a side of 12 or more and k from 2 * side to 64, a block reads at most 8 * side * k
// bytes of a and as many of b, and no thread makes over 1,000 accesses to global and shared memory.
__global__ void multiply(const float* a, const float* b, float* c, int m, int n, int k) {
  __shared__ float tile_a[32][32];
  __shared__ float tile_b[32][32];
  int side = blockDim.x;
  int x = threadIdx.x;
  int y = threadIdx.y;
  int col = blockIdx.x * side + x;
  int row = blockIdx.y * side + y;

  float sum = 0.0f;
  for (int start = 0; start < k; start += side) {
    tile_a[y][x] = row < m && start + x < k ? a[row * k + start + x] : 0.0f;
    tile_b[y][x] = start + y < k && col < n ? b[(start + y) * n + col] : 0.0f;
    __syncthreads();

    for (int i = 0; i < side; i++) {
      sum += tile_a[y][i] * tile_b[i][x];
    }
  }

  if (row < m && col < n) {
    c[row * n + col] = sum;
  }
}
