// Give every thread the total of its row: set totals[i] to the sum of in[j] over all the global ids
// j of the block that has thread i.
//
// The launch is one-dimensional, with a block for each row and a thread for each value. A row has 1
// to 1024 values, and sums fit an int. totals starts as garbage.
// Budget: a block of any size passes at most 3 block-wide barriers and makes at most 64 atomic
// operations, and no thread makes more than 48 accesses to global and shared memory together.
__device__ int warp_sum(int value) {
  for (int distance = 16; distance > 0; distance /= 2) {
    value += __shfl_xor_sync(0xffffffff, value, distance);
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
