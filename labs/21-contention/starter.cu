// For each i < n, add amount[i] to totals[group[i]]. Groups are numbered from 0 to 3, and totals
// already holds a running total for each. Every sum fits an int, in any order of addition.
//
// The launch is one-dimensional, with any number of blocks. A block has 32 to 1024 threads, and
// that is a multiple of 32. n >= 0, and it may be far more or less than the number of threads.
// Speed: it is timed with 1,056 blocks of 256 threads and about 4 million items, of which nine in
// ten are in one group.
constexpr int GROUPS = 4;

__global__ void group_totals(const unsigned char* group, const int* amount, int n, int* totals) {
  int id = blockIdx.x * blockDim.x + threadIdx.x;

  for (int i = id; i < n; i += gridDim.x * blockDim.x) {
    atomicAdd(&totals[group[i]], amount[i]);
  }
}
