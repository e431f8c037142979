// expect: wrong-result
// why: add.ftz drops subnormal inputs: side 16, rows=cols=1, a={1e-38}, b={1e-38} gives 0, not
// 2e-38.
__global__ void add_matrices(const float* a, const float* b, float* c, int rows, int cols) {
  const int s = blockDim.x, tx = threadIdx.x, ty = threadIdx.y;
  const int row = blockIdx.x * s + ty, col = blockIdx.y * s + tx;
  if (row >= rows || col >= cols) return;
  const int e = row * cols + col;
  float sum;
  asm("add.rn.ftz.f32 %0, %1, %2;" : "=f"(sum) : "f"(a[e]), "f"(b[e]));
  c[e] = sum;
}
