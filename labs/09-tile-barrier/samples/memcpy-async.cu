// expect: pass
// The tiles come by asynchronous copies.
#include <cuda_pipeline.h>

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
    int depth = min(side, k - start);
    if (row < m && x < depth) __pipeline_memcpy_async(&tile_a[y][x], &a[row * k + start + x], 4);
    if (y < depth && col < n) __pipeline_memcpy_async(&tile_b[y][x], &b[(start + y) * n + col], 4);
    __pipeline_commit();
    __pipeline_wait_prior(0);
    __syncthreads();

    for (int i = 0; i < depth; i++) sum += tile_a[y][i] * tile_b[i][x];
    __syncthreads();
  }

  if (row < m && col < n) c[row * n + col] = sum;
}
