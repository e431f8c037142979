// One sum of tiles with three ways to fetch them, and a kernel that only synchronises its grid.
#include <cooperative_groups.h>
#include <cuda_pipeline_primitives.h>

constexpr int kTiles = 16;

__device__ float sum_of(const float* tile, float sum) {
  for (int i = 0; i < 128; ++i) sum = sum * 0.5f + tile[i];
  return sum;
}

__global__ void loaded(const float* in, float* out) {
  __shared__ float tile[128];
  float sum = 0;
  for (int k = 0; k < kTiles; ++k) {
    tile[threadIdx.x] = in[k * 128 + threadIdx.x];
    __syncthreads();
    sum = sum_of(tile, sum);
    __syncthreads();
  }
  out[threadIdx.x] = sum;
}

template <int ahead>
__device__ void copy_and_sum(const float* in, float* out) {
  __shared__ float tiles[2][128];
  float sum = 0;
  for (int k = -ahead; k < kTiles; ++k) {
    const int next = k + ahead;
    if (next < kTiles) {
      __pipeline_memcpy_async(&tiles[next % 2][threadIdx.x], &in[next * 128 + threadIdx.x], 4);
    }
    __pipeline_commit();
    __pipeline_wait_prior(ahead);
    __syncthreads();
    if (k >= 0) sum = sum_of(tiles[k % 2], sum);
    __syncthreads();
  }
  out[threadIdx.x] = sum;
}

__global__ void copied(const float* in, float* out) { copy_and_sum<0>(in, out); }
__global__ void copied_ahead(const float* in, float* out) { copy_and_sum<1>(in, out); }

__global__ void meets() {
  for (int i = 0; i < 100; ++i) cooperative_groups::this_grid().sync();
}

int main() {
  float* in = nullptr;
  float* out = nullptr;
  cudaMalloc(&in, kTiles * 128 * sizeof(float));
  cudaMalloc(&out, 128 * sizeof(float));
  cudaMemset(in, 0, kTiles * 128 * sizeof(float));
  loaded<<<1, 128>>>(in, out);
  copied<<<1, 128>>>(in, out);
  copied_ahead<<<1, 128>>>(in, out);
  return cudaLaunchCooperativeKernel(meets, 132, 256, nullptr);
}
