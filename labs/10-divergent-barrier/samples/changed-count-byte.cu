// expect: wrong-result
// why: the count of changed cells is narrowed to a byte, so 256 changes look like none: block 258,
// steps 2, cells alternating 0 and 900 stops after one step.
__global__ void spread_heat(const int* in, int* out, int steps) {
  __shared__ int s[1024];
  int t = threadIdx.x, n = blockDim.x, i = blockIdx.x * n + t, v = in[i];
  unsigned char moving = 1;
  for (int j = 0; j < steps && moving; j++) {
    s[t] = v;
    __syncthreads();
    int w = t > 0 && t < n - 1 ? (s[t - 1] + v + s[t + 1]) / 3 : v;
    moving = __syncthreads_count(w != v);
    v = w;
  }
  out[i] = v;
}
