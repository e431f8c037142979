// expect: budget
// why: The output is right, but each lane's eight sums take 8 * k multiply-adds alone.
#include <cuda_fp16.h>

constexpr int TILE = 16;

__global__ void tensor_product(const half* a, const half* b, float* c, int m, int n, int k) {
  int warp_x = (blockIdx.x * blockDim.x + threadIdx.x) / 32;
  int warp_y = blockIdx.y * blockDim.y + threadIdx.y;
  int row = warp_y * TILE;
  int col = warp_x * TILE;
  if (row >= m || col >= n) {
    return;
  }

  for (int at = threadIdx.x % 32; at < TILE * TILE; at += 32) {
    int y = row + at / TILE;
    int x = col + at % TILE;
    float sum = 0.0f;
    for (int i = 0; i < k; i++) sum += float(a[y * k + i]) * float(b[x * k + i]);
    c[y * n + x] = sum;
  }
}
