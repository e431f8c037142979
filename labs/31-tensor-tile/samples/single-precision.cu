// expect: pass
// why: Any half is a tf32 number, so those fragments give a sound sum too.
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

  __shared__ __align__(32) float staged[16][2][TILE][TILE];
  auto& mine = staged[threadIdx.y * 4 + threadIdx.x / 32];
  int line = threadIdx.x % 32 / 2;
  int first = threadIdx.x % 2 * 8;
  wmma::fragment<wmma::matrix_a, TILE, TILE, 8, wmma::precision::tf32, wmma::row_major> tile_a;
  wmma::fragment<wmma::matrix_b, TILE, TILE, 8, wmma::precision::tf32, wmma::col_major> tile_b;
  wmma::fragment<wmma::accumulator, TILE, TILE, 8, float> sums;
  wmma::fill_fragment(sums, 0.0f);
  for (int start = 0; start < k; start += TILE) {
    for (int i = 0; i < 8; i++) {
      mine[0][line][first + i] = a[(row + line) * k + start + first + i];
      mine[1][line][first + i] = b[(col + line) * k + start + first + i];
    }
    __syncwarp();
    for (int i = 0; i < TILE; i += 8) {
      wmma::load_matrix_sync(tile_a, &mine[0][0][i], TILE);
      wmma::load_matrix_sync(tile_b, &mine[1][0][i], TILE);
      wmma::mma_sync(sums, tile_a, tile_b, sums);
    }
    __syncwarp();
  }
  wmma::store_matrix_sync(c + row * n + col, sums, n, wmma::mem_row_major);
}
