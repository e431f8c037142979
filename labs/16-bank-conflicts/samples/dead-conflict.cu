// expect: pass
// why: the optimiser removes the read that would conflict.
__global__ void transpose(const float* in, float* out, int rows, int cols) {
  int top = blockIdx.y * 32, left = blockIdx.x * 32, x = threadIdx.x;
  __shared__ float t[32][33];
  for (int y = threadIdx.y; y < 32; y += blockDim.y)
    if (top + y < rows && left + x < cols) t[y][x] = in[(top + y) * cols + left + x];
  __syncthreads();
  float unused = (&t[0][0])[x * 32];
  for (int y = threadIdx.y; y < 32; y += blockDim.y) {
    if (left + y < cols && top + x < rows) out[(left + y) * rows + top + x] = t[x][y];
  }
}
