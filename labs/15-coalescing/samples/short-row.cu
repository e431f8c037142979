// expect: wrong-result|uninitialized
// why: coordinates are a ushort2, so tall matrices wrap: side 4, rows=70000, cols=1.
__global__ void add_matrices(const float* a, const float* b, float* c, int rows, int cols) {
  const int s = blockDim.x, tx = threadIdx.x, ty = threadIdx.y;
  const ushort2 at = make_ushort2(blockIdx.y * s + tx, blockIdx.x * s + ty);
  const int row = at.y, col = at.x;
  if (row < rows && col < cols) c[row * cols + col] = a[row * cols + col] + b[row * cols + col];
}
