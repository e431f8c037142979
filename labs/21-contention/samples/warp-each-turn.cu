// expect: budget
// why: Every turn of every warp still queues for the totals.
constexpr int GROUPS = 4;

__global__ void group_totals(const unsigned char* group, const int* amount, int n, int* totals) {
  for (int first = blockIdx.x * blockDim.x; first < n; first += gridDim.x * blockDim.x) {
    int i = first + threadIdx.x;
    int which = i < n ? group[i] : 0;
    int value = i < n ? amount[i] : 0;
    for (int g = 0; g < GROUPS; ++g) {
      int sum = g == which ? value : 0;
      for (int step = 16; step > 0; step /= 2) sum += __shfl_down_sync(0xffffffff, sum, step);
      if (threadIdx.x % 32 == 0) atomicAdd(&totals[g], sum);
    }
  }
}
