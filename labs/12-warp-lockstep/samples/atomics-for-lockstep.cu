// expect: race
// why: the tail uses atomics but still leans on lockstep.
__global__ void sum_blocks(const int* in, int n, int* sums) {
  int t = threadIdx.x, id = blockIdx.x * blockDim.x + t;
  int v = id < n ? in[id] : 0;
  __shared__ int p[1024];
  p[t] = v;
  __syncthreads();
  for (int s = blockDim.x / 2; s > 16; s /= 2) {
    if (t < s) p[t] += p[t + s];
    __syncthreads();
  }
  for (int s = 16; s > 0; s /= 2)
    if (t < s) atomicAdd(&p[t], atomicAdd(&p[t + s], 0));
  if (!t) sums[blockIdx.x] = atomicAdd(&p[0], 0);
}
