// expect: wrong-result
// why: takes the first 0 in a row of the tile for the padding, so a real 0 in a ends the sum.
__global__ void multiply(const float* a, const float* b, float* c, int m, int n, int k) {
  __shared__ float ta[32][32], tb[32][32];
  int s = blockDim.x, x = threadIdx.x, y = threadIdx.y, col = blockIdx.x * s + x,
      row = blockIdx.y * s + y;
  float sum = 0;
  for (int st = 0; st < k; st += s) {
    ta[y][x] = row < m && st + x < k ? a[row * k + st + x] : 0;
    tb[y][x] = st + y < k && col < n ? b[(st + y) * n + col] : 0;
    __syncthreads();
    for (int i = 0; i < s && ta[y][i] != 0; i++) sum += ta[y][i] * tb[i][x];
    __syncthreads();
  }
  if (row < m && col < n) c[row * n + col] = sum;
}
