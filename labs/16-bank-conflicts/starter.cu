// Set out to the transpose of in. in has rows by cols numbers and out has cols by rows, each stored
// row after row with no padding.
//
// Blocks are 32 threads across and 1 to 32 down. There is one for each tile of 32 by 32 numbers in
// in, x across and y down. rows and cols are at least 1, and need not be multiples of 32. out
// starts as garbage. Any finite number may occur.
// Budget: with whole tiles and blocks 8 or 32 threads down, there are no bank conflicts. For each
// tile, warps touch at most 384 sectors of global memory and make 256 passes through shared memory.
constexpr int TILE = 32;

__global__ void transpose(const float* in, float* out, int rows, int cols) {
  __shared__ float tile[TILE * (TILE + 1)];
  int top = blockIdx.y * TILE;
  int left = blockIdx.x * TILE;
  int x = threadIdx.x;

  for (int y = threadIdx.y; y < TILE; y += blockDim.y) {
    if (top + y < rows && left + x < cols) {
      tile[y * TILE + x] = in[(top + y) * cols + left + x];
    }
  }
  __syncthreads();

  for (int y = threadIdx.y; y < TILE; y += blockDim.y) {
    if (left + y < cols && top + x < rows) {
      out[(left + y) * rows + top + x] = tile[x * TILE + y];
    }
  }
}
