// expect: budget
// why: unpadded tile; lanes take turns, so the 32 passes are 32 requests.
__global__ void transpose(const float* in, float* out, int rows, int cols) {
  int top = blockIdx.y * 32, left = blockIdx.x * 32, x = threadIdx.x;
  __shared__ float t[32][32];
  for (int y = threadIdx.y; y < 32; y += blockDim.y)
    if (top + y < rows && left + x < cols) t[y][x] = in[(top + y) * cols + left + x];
  __syncthreads();
  for (int y = threadIdx.y; y < 32; y += blockDim.y) {
    float v = 0;
    for (int l = 0; l < 32; l++) {
      if (l == x && left + y < cols && top + x < rows) v = t[x][y];
      __syncwarp();
    }
    if (left + y < cols && top + x < rows) out[(left + y) * rows + top + x] = v;
  }
}
