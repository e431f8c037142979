// Set sums[b] to the sum of in[i] over the global ids i of block b that are below n.
//
// The launch is one-dimensional, with any number of threads a block from 1 to 1024, and just enough
// blocks to cover n. n >= 1. Values are small multiples of 1/8, so every order of addition gives
// the same sum. sums starts as garbage.
// Budget: the work of the busiest thread may grow with the block, not with the grid.
__global__ void block_sums(const float* in, int n, float* sums) {
  __shared__ float part[1024];
  int tid = blockIdx.x * blockDim.x + threadIdx.x;

  part[threadIdx.x] = tid < n ? in[tid] : 0.0f;
  __syncthreads();

  // Every block has a thread 0. Only the first block has a tid of 0.
  if (threadIdx.x == 0) {
    float sum = 0.0f;
    for (int i = 0; i < blockDim.x; i++) {
      sum += part[i];
    }
    sums[blockIdx.x] = sum;
  }
}
