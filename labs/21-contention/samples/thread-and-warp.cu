// expect: budget
// why: Every warp queues for the totals, once for each group.
constexpr int GROUPS = 4;

__global__ void group_totals(const unsigned char* group, const int* amount, int n, int* totals) {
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
    if (threadIdx.x % 32 == 0) atomicAdd(&totals[g], sum);
  }
}
