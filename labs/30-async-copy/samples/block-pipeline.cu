// expect: pass
// why: A cuda::pipeline has both signals for each stage, so no __syncthreads() is needed.
#include <cooperative_groups.h>
#include <cuda/pipeline>

constexpr int kTile = 128;

__global__ void rank_among(const int* keys, int n, const int* queries, int* ranks, int m) {
  __shared__ int tiles[2][kTile];
  __shared__ cuda::pipeline_shared_state<cuda::thread_scope_block, 2> state;
  auto block = cooperative_groups::this_thread_block();
  auto pipeline = cuda::make_pipeline(block, &state);
  int id = blockIdx.x * blockDim.x + threadIdx.x;
  int query = id < m ? queries[id] : 0;

  int rank = 0;
  int fetched = 0;
  for (int start = 0; start < n; start += kTile) {
    for (; fetched < n && fetched <= start + kTile; fetched += kTile) {
      pipeline.producer_acquire();
      cuda::memcpy_async(block, tiles[fetched / kTile % 2], keys + fetched,
                         sizeof(int) * min(kTile, n - fetched), pipeline);
      pipeline.producer_commit();
    }
    pipeline.consumer_wait();
    for (int i = 0; i < min(kTile, n - start); i++) rank += tiles[start / kTile % 2][i] < query;
    pipeline.consumer_release();
  }
  if (id < m) ranks[id] = rank;
}
