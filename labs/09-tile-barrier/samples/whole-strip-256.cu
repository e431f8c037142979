// expect: out-of-bounds|wrong-result|race
// why: caches the whole strip of a in 8192 floats without checking that side * k fits: side 32,
// m=n=32, k=300.
__global__ void multiply(const float* a, const float* b, float* c, int m, int n, int k) {
  __shared__ float A[8192], B[32][32];
  int s = blockDim.x, x = threadIdx.x, y = threadIdx.y, r = blockIdx.y * s + y,
      q = blockIdx.x * s + x;
  for (int j = x; j < k; j += s) A[y * k + j] = r < m ? a[r * k + j] : 0.f;
  float acc = 0;
  for (int k0 = 0; k0 < k; k0 += s) {
    B[y][x] = q < n && k0 + y < k ? b[(k0 + y) * n + q] : 0.f;
    __syncthreads();
    for (int j = 0; j < min(s, k - k0); j++) acc += A[y * k + k0 + j] * B[j][x];
    __syncthreads();
  }
  if (r < m && q < n) c[r * n + q] = acc;
}
