// expect: pass
// why: Each lane has its own copy of the totals, in its own bank, so no two lanes collide.
constexpr int GROUPS = 4;

__global__ void group_totals(const unsigned char* group, const int* amount, int n, int* totals) {
  __shared__ int copies[GROUPS][32];
  int lane = threadIdx.x % 32;
  for (int g = threadIdx.x / 32; g < GROUPS; g += blockDim.x / 32) copies[g][lane] = 0;
  __syncthreads();

  int id = blockIdx.x * blockDim.x + threadIdx.x;
  for (int i = id; i < n; i += gridDim.x * blockDim.x) {
    atomicAdd(&copies[group[i]][lane], amount[i]);
  }
  __syncthreads();

  if (threadIdx.x < GROUPS) {
    int sum = 0;
    for (int k = 0; k < 32; ++k) sum += copies[threadIdx.x][k];
    atomicAdd(&totals[threadIdx.x], sum);
  }
}
