// expect: wrong-result
// why: the tile count is kept in a byte: side 2, m=n=2, k=600, all ones gives 88, not 600.

__global__ void multiply(const float* a, const float* b, float* c, int m, int n, int k) {
  int s = blockDim.x, tx = threadIdx.x, ty = threadIdx.y;
  int row = blockIdx.y * s + ty, col = blockIdx.x * s + tx;
  __shared__ float A[32][32], B[32][32];
  float acc = 0;
  const unsigned char tiles = (k + s - 1) / s;
  for (int q = 0; q < tiles; ++q) {
    int t = q * s;
    A[ty][tx] = row < m && t + tx < k ? a[row * k + t + tx] : 0.f;
    B[ty][tx] = col < n && t + ty < k ? b[(t + ty) * n + col] : 0.f;
    __syncthreads();
    for (int j = 0; j < s; ++j) acc += A[ty][j] * B[j][tx];
    __syncthreads();  // before refill
  }
  if (row < m && col < n) c[row * n + col] = acc;
}
