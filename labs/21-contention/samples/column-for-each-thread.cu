// expect: pass
// why: Each thread has its own column of shared memory, and needs no atomics in the loop.
constexpr int GROUPS = 4;

__global__ void group_totals(const unsigned char* group, const int* amount, int n, int* totals) {
  __shared__ int columns[GROUPS][1024];
  for (int g = 0; g < GROUPS; ++g) columns[g][threadIdx.x] = 0;

  int id = blockIdx.x * blockDim.x + threadIdx.x;
  for (int i = id; i < n; i += gridDim.x * blockDim.x) {
    columns[group[i]][threadIdx.x] += amount[i];
  }
  __syncthreads();

  for (int g = threadIdx.x / 32; g < GROUPS; g += blockDim.x / 32) {
    int sum = 0;
    for (int k = threadIdx.x % 32; k < blockDim.x; k += 32) sum += columns[g][k];
    sum = __reduce_add_sync(0xffffffff, sum);
    if (threadIdx.x % 32 == 0) atomicAdd(&totals[g], sum);
  }
}
