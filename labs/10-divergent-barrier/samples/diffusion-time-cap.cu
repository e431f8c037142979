// expect: wrong-result
// why: assumes that a rod has settled after 2 * n * n steps: block 4, steps 60, in = {0,
// 500000000, 500000000, 0} stops at step 32 near 1158, not at 0.
__global__ void spread_heat(const int* in, int* out, int steps) {
  __shared__ int s[2][1024];
  int t = threadIdx.x, n = blockDim.x, i = blockIdx.x * n + t, v = in[i];
  steps = min(steps, 2 * n * n);
  for (int j = 0; j < steps; j++) {
    int* p = s[j & 1];
    p[t] = v;
    __syncthreads();
    if (t > 0 && t < n - 1) v = (p[t - 1] + v + p[t + 1]) / 3;
  }
  out[i] = v;
}
