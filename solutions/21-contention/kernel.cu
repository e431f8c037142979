// For each i < n, add amount[i] to totals[group[i]]. Groups are numbered from 0 to 3, and totals
// already holds a running total for each. Every sum fits an int, in any order of addition.
//
// The launch is one-dimensional, with any number of blocks. A block has 32 to 1024 threads, and
// that is a multiple of 32. n >= 0, and it may be far more or less than the number of threads.
// Speed: it is timed with 1,056 blocks of 256 threads and about 4 million items, of which nine in
// ten are in one group.
constexpr int GROUPS = 4;

__global__ void group_totals(const unsigned char* group, const int* amount, int n, int* totals) {
  __shared__ int block_sums[GROUPS];
  if (threadIdx.x < GROUPS) block_sums[threadIdx.x] = 0;
  __syncthreads();

  // Each thread adds up its own items. Adding 0 to the other groups keeps the sums in registers.
  int id = blockIdx.x * blockDim.x + threadIdx.x;
  int sums[GROUPS] = {};
  for (int i = id; i < n; i += gridDim.x * blockDim.x) {
    int which = group[i];
    int value = amount[i];
    for (int g = 0; g < GROUPS; ++g) sums[g] += g == which ? value : 0;
  }

  // Each warp adds up its threads' sums, and hands them to the block.
  for (int g = 0; g < GROUPS; ++g) {
    int sum = sums[g];
    for (int step = 16; step > 0; step /= 2) sum += __shfl_down_sync(0xffffffff, sum, step);
    if (threadIdx.x % 32 == 0) atomicAdd(&block_sums[g], sum);
  }
  __syncthreads();

  // Each block queues for the totals once.
  if (threadIdx.x < GROUPS) atomicAdd(&totals[threadIdx.x], block_sums[threadIdx.x]);
}
