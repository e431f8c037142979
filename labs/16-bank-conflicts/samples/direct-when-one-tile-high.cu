// expect: budget
// why: matrices of one tile's height go direct, as 'too small to matter': block 32 by 8, rows=32,
// cols=128 touches 1,152 sectors a tile.
__global__ void transpose(const float* in, float* out, int rows, int cols) {
  const int tx = threadIdx.x, ty = threadIdx.y, h = blockDim.y;
  const int x0 = blockIdx.x * 32, y0 = blockIdx.y * 32;
  __shared__ float tile[32][33];
  if (gridDim.y == 1) {
    for (int r = ty; r < rows; r += h)
      if (x0 + tx < cols) out[(x0 + tx) * rows + r] = in[r * cols + x0 + tx];
    return;
  }
  for (int r = ty; r < 32; r += h)
    if (y0 + r < rows && x0 + tx < cols) tile[r][tx] = in[(y0 + r) * cols + x0 + tx];
  __syncthreads();
  for (int r = ty; r < 32; r += h)
    if (x0 + r < cols && y0 + tx < rows) out[(x0 + r) * rows + y0 + tx] = tile[tx][r];
}
