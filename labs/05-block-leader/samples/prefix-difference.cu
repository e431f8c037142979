// expect: budget
// why: the last, partial block takes the grand total less everything before it. Block 64, n=1000
// then n=16008: its leader does 16 times the work.
__global__ void block_sums(const float* in, int n, float* sums) {
  const int T = blockDim.x, t = threadIdx.x;
  const long long base = (long long)blockIdx.x * T, i = base + t;

  if (t) return;
  float a = 0;
  if (base + T <= n) {
    for (int j = 0; j < T; j++) a += in[base + j];
  } else {
    double all = 0, before = 0;
    for (int j = 0; j < n; j++) {
      all += in[j];
      if (j < base) before = all;
    }
    a = (float)(all - before);
  }
  sums[blockIdx.x] = a;
}
