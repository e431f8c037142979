// Set c to the matrix product of a and b, on the tensor cores. a has m rows of k numbers, and is
// stored row after row. b has k rows of n, and is stored column after column. c has m rows of n,
// and is stored row after row. There is no padding. Add in single precision, in any order.
//
// m, n and k are multiples of 16, and at least 16. A block is 32, 64 or 128 threads wide and 1 to 4
// high. There are just enough blocks to give one warp to each 16 by 16 tile of c, x across and
// y down. Every number is finite. c starts as garbage.
// Budget: with k from 128 to 512, no thread runs more than 8 * k instructions.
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

  for (int start = 0; start < k; start += TILE) {
    wmma::load_matrix_sync(tile_a, a + row * m + start, m);
    wmma::load_matrix_sync(tile_b, b + col * k + start, k);
    wmma::mma_sync(sums, tile_a, tile_b, sums);
  }
  wmma::store_matrix_sync(c + row * n + col, sums, n, wmma::mem_row_major);
}
