// expect: budget
// why: with odd n, block 0 does everything by a scalar loop. Block 64, n=1023 then n=16383: 16
// times the work.
__global__ void zero_negatives(int* data, int n) {
  const int T = blockDim.x, t = threadIdx.x;
  const long long g = (long long)blockIdx.x * T + t;

  if (n % 2 == 0) {
    if (g < n / 2) {
      int2 v = ((int2*)data)[g];
      ((int2*)data)[g] = make_int2(max(v.x, 0), max(v.y, 0));
    }
  } else if (blockIdx.x == 0) {
    for (long long i = t; i < n; i += T) data[i] = max(data[i], 0);
  }
}
