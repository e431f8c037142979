// expect: out-of-bounds
// why: vector path checks k % 4 and side >= 16, but tiles start at multiples of the side, so the
// load is misaligned: side 18, m=n=18, k=36.
__global__ void multiply(const float* a, const float* b, float* c, int m, int n, int k) {
  __shared__ float A[32][36], B[32][33];
  int s = blockDim.x, x = threadIdx.x, y = threadIdx.y;
  int row = blockIdx.y * s + y, col = blockIdx.x * s + x;
  float acc = 0;
  for (int t = 0; t < k; t += s) {
    int len = min(s, k - t);
    int vec = (k % 4 == 0 && s >= 16) ? len / 4 : 0;
    if (row < m && x < vec) {
      float4 v = reinterpret_cast<const float4*>(a + row * k + t)[x];
      A[y][4 * x] = v.x;
      A[y][4 * x + 1] = v.y;
      A[y][4 * x + 2] = v.z;
      A[y][4 * x + 3] = v.w;
    }
    if (row < m && x >= 4 * vec && x < len) A[y][x] = a[row * k + t + x];
    if (col < n && y < len) B[y][x] = b[(t + y) * n + col];
    __syncthreads();
    if (row < m && col < n)
      for (int j = 0; j < len; ++j) acc += A[y][j] * B[j][x];
    __syncthreads();
  }
  if (row < m && col < n) c[row * n + col] = acc;
}
