// expect: wrong-result|race
// why: atomics do not order the read of a step before its write.
__global__ void scan_blocks(const int* in, int n, int* out) {
  __shared__ int sums[1024];
  int t = threadIdx.x;
  int id = blockIdx.x * blockDim.x + t;

  sums[t] = id < n ? in[id] : 0;
  __syncthreads();

  for (int distance = 1; distance < blockDim.x; distance *= 2) {
    if (t >= distance) {
      atomicAdd(&sums[t], atomicAdd(&sums[t - distance], 0));
    }
    __syncthreads();
  }

  if (id < n) {
    out[id] = sums[t];
  }
}
