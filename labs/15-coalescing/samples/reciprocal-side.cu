// expect: wrong-result
// why: the rank is split with a 14-bit reciprocal of the side, too coarse for a few sides. Side
// 30, rows = cols = 30: element (21, 29) is never written.
__global__ void add_matrices(const float* a, const float* b, float* c, int rows, int cols) {
  const int s = blockDim.x, tx = threadIdx.x, ty = threadIdx.y;
  const unsigned rank = ty * s + tx, r = rank * ((16384 + s - 1) / s) >> 14, q = rank - r * s;
  if (q >= s) return;
  const int row = blockIdx.x * s + r, col = blockIdx.y * s + q;
  if (row < rows && col < cols) c[row * cols + col] = a[row * cols + col] + b[row * cols + col];
}
