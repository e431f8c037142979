// expect: budget
// why: peels an odd first step straight from in, which reads 12 bytes a cell, so only odd counts
// are over: 128 threads, steps=5.
__global__ void spread_heat(const int* in, int* out, int steps) {
  __shared__ int p[1024], q[1024];
  int t = threadIdx.x, w = blockDim.x, i = blockIdx.x * w + t;
  bool inner = t > 0 && t < w - 1;
  int v = in[i];
  if ((steps & 1) && inner) v = (in[i - 1] + v + in[i + 1]) / 3;
  for (int k = 0; k < steps / 2; ++k) {
    p[t] = v;
    __syncthreads();
    if (inner) v = (p[t - 1] + v + p[t + 1]) / 3;
    q[t] = v;
    __syncthreads();
    if (inner) v = (q[t - 1] + v + q[t + 1]) / 3;
  }
  out[i] = v;
}
