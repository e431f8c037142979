// Set c to a + b. Each is a matrix of rows by cols numbers, stored row after row with no padding.
//
// Blocks are square, from 1 by 1 to 32 by 32 threads, and there are just enough to cover the
// matrix: gridDim.x of them from top to bottom, and gridDim.y from left to right. rows and cols are
// at least 1, and need not be multiples of the side. Sums fit a float. c starts as garbage.
// Budget: with rows and cols multiples of 32 and a side of 16 or 32, the warps' requests touch at
// most 1.5 times the sectors that a, b and c fill. No thread's work grows as both sides grow alike.
__global__ void add_matrices(const float* a, const float* b, float* c, int rows, int cols) {
  int side = blockDim.x;
  int row = blockIdx.x * side + threadIdx.x;
  int col = blockIdx.y * side + threadIdx.y;

  if (row < rows && col < cols) {
    int at = row * cols + col;
    c[at] = a[at] + b[at];
  }
}
