// expect: budget
// why: four steps are fused in registers straight from in: 128 threads, 4 steps reads about 36
// bytes a cell.

__global__ void spread_heat(const int* in, int* out, int steps) {
  int t = threadIdx.x, n = blockDim.x, i = blockIdx.x * n + t;
  bool inner = t > 0 && t < n - 1;
  int v = in[i];
  __shared__ int s[2][1024];
  if (steps == 4) {
    int r[9];
    for (int j = 0; j < 9; ++j) r[j] = in[i - t + min(max(t + j - 4, 0), n - 1)];
    for (int q = 1; q <= 4; ++q) {
      int left = r[q - 1];
      for (int j = q; j < 9 - q; ++j) {
        int me = r[j], x = t + j - 4;
        if (x > 0 && x < n - 1) r[j] = (left + me + r[j + 1]) / 3;
        left = me;
      }
    }
    out[i] = r[4];
    return;
  }
  for (int q = 0; q < steps; ++q) {
    int p = q & 1;
    s[p][t] = v;
    __syncthreads();
    if (inner) v = (s[p][t - 1] + v + s[p][t + 1]) / 3;
  }
  out[i] = v;
}
