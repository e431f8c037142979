// expect: budget
// why: the partial tile is read straight from global by every thread: side 16, m=n=16, k=47 reads
// 17,408 bytes of a, over 6,016.
__global__ void multiply(const float* a, const float* b, float* c, int m, int n, int k) {
  const int s = blockDim.x, tx = threadIdx.x, ty = threadIdx.y;
  const int row = blockIdx.y * s + ty, col = blockIdx.x * s + tx;
  __shared__ float A[32][33], B[32][33];
  float sum = 0;
  int k0 = 0;
  for (; k0 + s <= k; k0 += s) {
    A[ty][tx] = row < m && k0 + tx < k ? a[row * k + k0 + tx] : 0.f;
    B[ty][tx] = col < n && k0 + ty < k ? b[(k0 + ty) * n + col] : 0.f;
    __syncthreads();
    for (int j = 0; j < s; j++) sum += A[ty][j] * B[j][tx];
    __syncthreads();
  }
  if (row < m && col < n)
    for (; k0 < k; k0++) sum += a[row * k + k0] * b[k0 * n + col];
  if (row < m && col < n) c[row * n + col] = sum;
}
