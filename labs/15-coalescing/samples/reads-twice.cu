// expect: pass
// why: the optimiser merges its repeated reads.
__global__ void add_matrices(const float* a, const float* b, float* c, int rows, int cols) {
  int side = blockDim.x;
  int row = blockIdx.x * side + threadIdx.y;
  int col = blockIdx.y * side + threadIdx.x;
  if (row < rows && col < cols) {
    int at = row * cols + col;
    c[at] = fmaxf(a[at], a[at]) + fmaxf(b[at], b[at]);
  }
}
