// Set ranks[i] to how many of the n keys are less than queries[i], for each of the m queries.
//
// Blocks have 1 to 1,024 threads in one dimension, and there are just enough to give each query a
// thread. m is at least 1, and n may be 0. Keys and queries are any ints. ranks starts as garbage.
// Budget: with 32 to 256 threads a block and 64 to 256 keys, a block reads at most 6 * n bytes of
// keys, and all but three keys by asynchronous copies.
#include <cuda_pipeline_primitives.h>

constexpr int kTile = 64;

// Starts to copy the keys from `start` on into the tile, as one group.
__device__ void fetch(int* tile, const int* keys, int start, int n) {
  for (int i = threadIdx.x; i < kTile && start + i < n; i += blockDim.x) {
    __pipeline_memcpy_async(&tile[i], &keys[start + i], sizeof(int));
  }
  __pipeline_commit();
}

__global__ void rank_among(const int* keys, int n, const int* queries, int* ranks, int m) {
  __shared__ int tiles[2][kTile];
  int id = blockIdx.x * blockDim.x + threadIdx.x;
  int query = id < m ? queries[id] : 0;

  int rank = 0;
  int now = 0;
  fetch(tiles[now], keys, 0, n);
  for (int start = 0; start < n; start += kTile) {
    __pipeline_wait_prior(0);  // This thread's part of the tile has landed.
    __syncthreads();           // So has everybody's, and nobody still reads the other tile.
    fetch(tiles[1 - now], keys, start + kTile, n);

    int count = min(kTile, n - start);
    for (int i = 0; i < count; i++) {
      rank += tiles[now][i] < query;
    }
    now = 1 - now;
  }

  if (id < m) {
    ranks[id] = rank;
  }
}
