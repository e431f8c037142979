// expect: wrong-result
// why: Sums in half precision lose far more than any order of addition does.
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
  wmma::fragment<wmma::accumulator, TILE, TILE, TILE, half> sums;
  wmma::fill_fragment(sums, 0.0f);

  for (int start = 0; start < k; start += TILE) {
    wmma::load_matrix_sync(tile_a, a + row * k + start, k);
    wmma::load_matrix_sync(tile_b, b + col * k + start, k);
    wmma::mma_sync(sums, tile_a, tile_b, sums);
  }
  wmma::fragment<wmma::accumulator, TILE, TILE, TILE, float> wide;
  for (int i = 0; i < wide.num_elements; i++) wide.x[i] = sums.x[i];
  wmma::store_matrix_sync(c + row * n + col, wide, n, wmma::mem_row_major);
}
