// expect: race
// why: __syncwarp(__activemask()) inside the guard orders nothing that is guaranteed.
__global__ void sum_blocks(const int* in, int n, int* sums) {
  int t = threadIdx.x, id = blockIdx.x * blockDim.x + t;
  int v = id < n ? in[id] : 0;
  __shared__ int p[1024];
  p[t] = v;
  __syncthreads();
  for (int s = blockDim.x / 2; s > 32; s /= 2) {
    if (t < s) p[t] += p[t + s];
    __syncthreads();
  }
  for (int s = 32; s > 0; s /= 2)
    if (t < s) {
      p[t] += p[t + s];
      __syncwarp(__activemask());
    }
  if (!t) sums[blockIdx.x] = p[0];
}
