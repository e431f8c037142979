// Set sums[b] to the sum of in[i] over the global ids i of block b that are below n.
//
// The launch is one-dimensional, with just enough blocks to cover n, and blockDim.x is a power of
// two from 64 to 1024. n >= 1, and sums fit an int. sums starts as garbage.
// Budget: a block of any size passes at most 8 block-wide barriers and makes at most 64 atomic
// operations, and no thread makes more than 128 accesses to global and shared memory together.
__global__ void sum_blocks(const int* in, int n, int* sums) {
  __shared__ int part[1024];
  int t = threadIdx.x;
  int id = blockIdx.x * blockDim.x + t;

  part[t] = id < n ? in[id] : 0;
  __syncthreads();

  for (int stride = blockDim.x / 2; stride > 32; stride /= 2) {
    if (t < stride) {
      part[t] += part[t + stride];
    }
    __syncthreads();
  }

  // The first warp finishes in registers. A shuffle waits for every lane in its mask, and hands
  // over the value that the other lane has at that call, so no lane can be a step ahead.
  if (t < 32) {
    int sum = part[t] + part[t + 32];
    for (int distance = 16; distance > 0; distance /= 2) {
      sum += __shfl_down_sync(0xffffffff, sum, distance);
    }
    if (t == 0) {
      sums[blockIdx.x] = sum;
    }
  }
}
