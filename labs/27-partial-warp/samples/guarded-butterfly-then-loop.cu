// expect: pass
// why: lane 0 of a guarded butterfly is right, and each thread adds up the parts itself.
__device__ int warp_sum(int value) {
  for (int distance = 16; distance > 0; distance /= 2) {
    int theirs = __shfl_xor_sync(0xffffffff, value, distance);
    if ((threadIdx.x ^ distance) < blockDim.x) value += theirs;
  }
  return value;
}

__global__ void row_totals(const int* in, int* totals) {
  __shared__ int part[32];
  int id = blockIdx.x * blockDim.x + threadIdx.x;
  int lane = threadIdx.x % 32;
  int warp = threadIdx.x / 32;
  int warps = (blockDim.x + 31) / 32;

  int sum = warp_sum(in[id]);
  if (lane == 0) part[warp] = sum;
  __syncthreads();

  int total = 0;
  for (int w = 0; w < warps; ++w) total += part[w];
  totals[id] = total;
}
