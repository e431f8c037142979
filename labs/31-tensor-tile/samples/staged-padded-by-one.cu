// expect: out-of-bounds
// why: Rows of 17 halves do not start at multiples of 16 bytes.
#include <mma.h>

using namespace nvcuda;

constexpr int TILE = 16;

__global__ void tensor_product(const half* a, const half* b, float* c, int m, int n, int k) {
  int warp_x = (blockIdx.x * blockDim.x + threadIdx.x) / 32;
  int warp_y = blockIdx.y * blockDim.y + threadIdx.y;
  int row = warp_y * TILE;
  int col = warp_x * TILE;
  if (row >= m || col >= n) {
    return;
  }

  wmma::fragment<wmma::matrix_a, TILE, TILE, TILE, half, wmma::row_major> tile_a;
  wmma::fragment<wmma::matrix_b, TILE, TILE, TILE, half, wmma::col_major> tile_b;
  wmma::fragment<wmma::accumulator, TILE, TILE, TILE, float> sums;
  wmma::fill_fragment(sums, 0.0f);

  __shared__ __align__(32) half staged[16][TILE][TILE + 1];
  auto& mine = staged[threadIdx.y * 4 + threadIdx.x / 32];
  int lane = threadIdx.x % 32;
  for (int start = 0; start < k; start += TILE) {
    for (int i = lane; i < TILE * TILE; i += 32) {
      mine[i / TILE][i % TILE] = a[(row + i / TILE) * k + start + i % TILE];
    }
    __syncwarp();
    wmma::load_matrix_sync(tile_a, &mine[0][0], TILE + 1);
    wmma::load_matrix_sync(tile_b, b + col * k + start, k);
    wmma::mma_sync(sums, tile_a, tile_b, sums);
    __syncwarp();
  }
  wmma::store_matrix_sync(c + row * n + col, sums, n, wmma::mem_row_major);
}
