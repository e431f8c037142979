// Each of the n elements of data is a number from 0 to 63. For each such number v, add how often it
// occurs to counts[v], which already holds a running total.
//
// The launch is one-dimensional, with any number of blocks and 1 to 1024 threads a block. n >= 0,
// and it may be far more or less than the number of threads.
// Budget: with 128 to 256 threads a block and 16 to 32 elements a thread, a block accesses counts
// at most 1,024 times, and no thread makes more than 2,000 accesses to global and shared memory.
__global__ void histogram(const unsigned char* data, int n, int* counts) {
  __shared__ int bins[64];
  int id = blockIdx.x * blockDim.x + threadIdx.x;

  for (int i = id; i < n; i += gridDim.x * blockDim.x) {
    atomicAdd(&bins[data[i]], 1);
  }
  __syncthreads();

  for (int v = threadIdx.x; v < 64; v += blockDim.x) {
    atomicAdd(&counts[v], bins[v]);
  }
}
