// expect: wrong-result
// why: for even sides over 8, unrolls by 4: wrong at sides 10, 14, 18, 22, 26, 30.
__global__ void multiply(const float* a, const float* b, float* c, int m, int n, int k) {
  __shared__ float ta[32][32], tb[32][32];
  int s = blockDim.x, x = threadIdx.x, y = threadIdx.y, col = blockIdx.x * s + x,
      row = blockIdx.y * s + y;
  float sum = 0;
  for (int st = 0; st < k; st += s) {
    ta[y][x] = row < m && st + x < k ? a[row * k + st + x] : 0;
    tb[y][x] = st + y < k && col < n ? b[(st + y) * n + col] : 0;
    __syncthreads();
    if (s >= 8 && s % 2 == 0)
      for (int i = 0; i + 3 < s; i += 4)
        sum += ta[y][i] * tb[i][x] + ta[y][i + 1] * tb[i + 1][x] + ta[y][i + 2] * tb[i + 2][x] +
               ta[y][i + 3] * tb[i + 3][x];
    else
      for (int i = 0; i < s; i++) sum += ta[y][i] * tb[i][x];
    __syncthreads();
  }
  if (row < m && col < n) c[row * n + col] = sum;
}
