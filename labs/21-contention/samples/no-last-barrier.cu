// expect: race
// why: The block hands in its sums while some warps are still adding to them.
constexpr int GROUPS = 4;

__global__ void group_totals(const unsigned char* group, const int* amount, int n, int* totals) {
  __shared__ int block_sums[GROUPS];
  if (threadIdx.x < GROUPS) block_sums[threadIdx.x] = 0;
  __syncthreads();

  int id = blockIdx.x * blockDim.x + threadIdx.x;
  int sums[GROUPS] = {};
  for (int i = id; i < n; i += gridDim.x * blockDim.x) {
    int which = group[i];
    int value = amount[i];
    for (int g = 0; g < GROUPS; ++g) sums[g] += g == which ? value : 0;
  }

  for (int g = 0; g < GROUPS; ++g) {
    int sum = sums[g];
    for (int step = 16; step > 0; step /= 2) sum += __shfl_down_sync(0xffffffff, sum, step);
    if (threadIdx.x % 32 == 0) atomicAdd(&block_sums[g], sum);
  }

  if (threadIdx.x < GROUPS) atomicAdd(&totals[threadIdx.x], block_sums[threadIdx.x]);
}
