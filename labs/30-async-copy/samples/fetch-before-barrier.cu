// expect: race
// why: The next copy starts while slower threads still read its tile.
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
    fetch(tiles[1 - now], keys, start + kTile, n);
    __pipeline_wait_prior(1);
    __syncthreads();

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
