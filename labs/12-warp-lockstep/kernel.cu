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

  if (t < 32) {
    part[t] += part[t + 32];
    part[t] += part[t + 16];
    part[t] += part[t + 8];
    part[t] += part[t + 4];
    part[t] += part[t + 2];
    part[t] += part[t + 1];
  }

  if (t == 0) {
    sums[blockIdx.x] = part[0];
  }
}
