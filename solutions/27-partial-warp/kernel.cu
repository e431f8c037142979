// Give every thread the total of its row: set totals[i] to the sum of in[j] over all the global ids
// j of the block that has thread i.
//
// The launch is one-dimensional, with a block for each row and a thread for each value. A row has 1
// to 1024 values, and sums fit an int. totals starts as garbage.
// Budget: a block of any size passes at most 3 block-wide barriers and makes at most 64 atomic
// operations, and no thread makes more than 48 accesses to global and shared memory together.
__device__ int warp_sum(int value, int lane, int lanes) {
  // Lane 0 gets the sum over the `lanes` lanes that its warp has. All of them shuffle, since each
  // may be another's source, but a value from past the last lane is left unused.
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
  int warps = (blockDim.x + 31) / 32;
  int lanes = min(32, blockDim.x - 32 * warp);

  int sum = warp_sum(in[id], lane, lanes);
  if (lane == 0) part[warp] = sum;
  __syncthreads();

  // Only the first warp is sure to have a lane for each part.
  if (warp == 0) {
    sum = warp_sum(lane < warps ? part[lane] : 0, lane, lanes);
    if (lane == 0) total = sum;
  }
  __syncthreads();

  totals[id] = total;
}
