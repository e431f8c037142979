// expect: wrong-result
// why: the number of warps is rounded down.
__device__ int warp_sum(int value, int lane, int lanes) {
  unsigned mask = 0xffffffff >> (32 - lanes);
  for (int distance = 16; distance > 0; distance /= 2) {
    int theirs = __shfl_down_sync(mask, value, distance);
    if (lane + distance < lanes) value += theirs;
  }
  return value;
}

__global__ void row_totals(const int* in, int* totals) {
  __shared__ int part[32];
  __shared__ int total;
  int id = blockIdx.x * blockDim.x + threadIdx.x;
  int lane = threadIdx.x % 32;
  int warp = threadIdx.x / 32;
  int warps = max(1, blockDim.x / 32);
  int lanes = min(32, blockDim.x - 32 * warp);

  int sum = warp_sum(in[id], lane, lanes);
  if (lane == 0) part[warp] = sum;
  __syncthreads();

  if (warp == 0) {
    sum = warp_sum(lane < warps ? part[lane] : 0, lane, lanes);
    if (lane == 0) total = sum;
  }
  __syncthreads();

  totals[id] = total;
}
