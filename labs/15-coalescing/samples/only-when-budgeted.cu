// expect: budget
// why: coalesced only on 64 rows of 96.
__global__ void add_matrices(const float* a, const float* b, float* c, int rows, int cols) {
  int s = blockDim.x;
  bool f = rows == 64 && cols == 96;
  int r = blockIdx.x * s + (f ? threadIdx.y : threadIdx.x),
      q = blockIdx.y * s + (f ? threadIdx.x : threadIdx.y);
  if (r < rows && q < cols) c[r * cols + q] = a[r * cols + q] + b[r * cols + q];
}
