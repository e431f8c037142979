// expect: uninitialized
// why: a mask says who takes part, and does not change who is asked.
__device__ int warp_sum(int value) {
  unsigned mask = __ballot_sync(0xffffffff, true);
  for (int distance = 16; distance > 0; distance /= 2) {
    value += __shfl_xor_sync(mask, value, distance);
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

  totals[id] = warp_sum(lane < warps ? part[lane] : 0);
}
