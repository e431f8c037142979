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
    int before = t >= distance ? sums[t - distance] : 0;
    __syncthreads();  // Everyone has read the old sums, so they may change.
    sums[t] += before;
    __syncthreads();  // Everyone has written the new sums, so they may be read.
  }

  if (id < n) {
    out[id] = sums[t];
  }
}
