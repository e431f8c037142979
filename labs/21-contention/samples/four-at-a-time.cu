// expect: pass
// why: It loads four items at once, and has the hardware add up each warp.
constexpr int GROUPS = 4;

__global__ void group_totals(const unsigned char* group, const int* amount, int n, int* totals) {
  __shared__ int block_sums[GROUPS];
  if (threadIdx.x < GROUPS) block_sums[threadIdx.x] = 0;
  __syncthreads();

  int id = blockIdx.x * blockDim.x + threadIdx.x;
  int sums[GROUPS] = {};
  auto add = [&](int which, int value) {
    for (int g = 0; g < GROUPS; ++g) sums[g] += g == which ? value : 0;
  };
  for (int i = id; i < n / 4; i += gridDim.x * blockDim.x) {
    uchar4 which = reinterpret_cast<const uchar4*>(group)[i];
    int4 value = reinterpret_cast<const int4*>(amount)[i];
    add(which.x, value.x);
    add(which.y, value.y);
    add(which.z, value.z);
    add(which.w, value.w);
  }
  if (id < n % 4) add(group[n - 1 - id], amount[n - 1 - id]);

  for (int g = 0; g < GROUPS; ++g) {
    int sum = __reduce_add_sync(0xffffffff, sums[g]);
    if (threadIdx.x % 32 == 0) atomicAdd(&block_sums[g], sum);
  }
  __syncthreads();

  if (threadIdx.x < GROUPS) atomicAdd(&totals[threadIdx.x], block_sums[threadIdx.x]);
}
