// expect: wrong-result
// why: swizzles rows of blocks in groups of 8 without shortening the last group: grid (3,9), block
// 32, n=864 skips blocks 25 and 26.
__global__ void stamp_ids(const int* in, int* out, int n) {
  int t = threadIdx.x + blockDim.x * (threadIdx.y + blockDim.y * threadIdx.z);
  int nt = blockDim.x * blockDim.y * blockDim.z;
  int bx = blockIdx.x, by = blockIdx.y;
  if (gridDim.y > 8) {
    int p = bx + gridDim.x * by, group = 8 * gridDim.x;
    by = p / group * 8 + p % 8;
    bx = p % group / 8;
    if (by >= gridDim.y) return;
  }
  int i = (bx + gridDim.x * (by + gridDim.y * blockIdx.z)) * nt + t;
  if (i < n) out[i] = in[i] + i;
}
