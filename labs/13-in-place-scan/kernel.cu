// Each block scans its own part of in: for every global id i below n, set out[i] to the sum of
// in[j] from the block's first global id up to and including i.
//
// The launch is one-dimensional, with any number of threads a block from 1 to 1024, and just enough
// blocks to cover n. n >= 1, and sums fit an int. out starts as garbage.
// Budget: a block of 4 or more whole warps passes at most 64 barriers, and no thread makes more
// than 128 accesses to global and shared memory together.
__global__ void scan_blocks(const int* in, int n, int* out) {
  __shared__ int sums[1024];
  int t = threadIdx.x;
  int id = blockIdx.x * blockDim.x + t;

  sums[t] = id < n ? in[id] : 0;
  __syncthreads();

  for (int distance = 1; distance < blockDim.x; distance *= 2) {
    if (t >= distance) {
      sums[t] += sums[t - distance];
    }
    __syncthreads();
  }

  if (id < n) {
    out[id] = sums[t];
  }
}
