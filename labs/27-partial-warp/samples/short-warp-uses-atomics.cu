// expect: pass
// why: only whole warps shuffle, and a short one has at most 31 values to add.
__device__ int warp_sum(int value) {
  for (int distance = 16; distance > 0; distance /= 2) {
    value += __shfl_xor_sync(0xffffffff, value, distance);
  }
  return value;
}

__global__ void row_totals(const int* in, int* totals) {
  __shared__ int total;
  int id = blockIdx.x * blockDim.x + threadIdx.x;
  if (threadIdx.x == 0) total = 0;
  __syncthreads();
  bool whole = threadIdx.x < blockDim.x / 32 * 32;
  int sum = whole ? warp_sum(in[id]) : in[id];
  if (!whole || threadIdx.x % 32 == 0) atomicAdd(&total, sum);
  __syncthreads();
  totals[id] = total;
}
