// expect: budget
// why: The lanes now queue in shared memory.
constexpr int GROUPS = 4;

__global__ void group_totals(const unsigned char* group, const int* amount, int n, int* totals) {
  __shared__ int block_sums[GROUPS];
  if (threadIdx.x < GROUPS) block_sums[threadIdx.x] = 0;
  __syncthreads();

  int id = blockIdx.x * blockDim.x + threadIdx.x;
  for (int i = id; i < n; i += gridDim.x * blockDim.x) {
    atomicAdd(&block_sums[group[i]], amount[i]);
  }
  __syncthreads();

  if (threadIdx.x < GROUPS) atomicAdd(&totals[threadIdx.x], block_sums[threadIdx.x]);
}
