// expect: pass
// The second barrier is an object.
#include <cuda/barrier>

__global__ void multiply(const float* a, const float* b, float* c, int m, int n, int k) {
  __shared__ float tile_a[32][32];
  __shared__ float tile_b[32][32];
  int side = blockDim.x;
  int x = threadIdx.x;
  int y = threadIdx.y;
  int col = blockIdx.x * side + x;
  int row = blockIdx.y * side + y;

  __shared__ cuda::barrier<cuda::thread_scope_block> bar;
  if (x == 0 && y == 0) init(&bar, side * side);
  __syncthreads();

  float sum = 0.0f;
  for (int start = 0; start < k; start += side) {
    tile_a[y][x] = row < m && start + x < k ? a[row * k + start + x] : 0.0f;
    tile_b[y][x] = start + y < k && col < n ? b[(start + y) * n + col] : 0.0f;
    __syncthreads();

    for (int i = 0; i < side; i++) {
      sum += tile_a[y][i] * tile_b[i][x];
    }
    bar.arrive_and_wait();
  }

  if (row < m && col < n) {
    c[row * n + col] = sum;
  }
}
