// in is a matrix with one row for each block and cols numbers in a row, stored row after row. Set
// sums[b] to the sum of row b. The numbers may be added in any order.
//
// The launch is one-dimensional, with any number of threads a block from 1 to 1024. cols >= 1, and
// may be more or less than blockDim.x. No number is beyond 10^30. sums starts as garbage.
// Budget: with 8 or more whole warps and a column for each thread, a block passes at most 64
// barriers and makes at most blockDim.x / 2 atomic operations, and no thread makes more than 128
// accesses to global and shared memory together.
__global__ void row_sums(const float* in, int cols, float* sums) {
  __shared__ float part[1024];
  const float* row = in + blockIdx.x * cols;
  int t = threadIdx.x;

  float sum = 0.0f;
  for (int i = t; i < cols; i += blockDim.x) {
    sum += row[i];
  }
  part[t] = sum;
  __syncthreads();

  for (int stride = blockDim.x / 2; stride > 0; stride /= 2) {
    if (t < stride) {
      part[t] += part[t + stride];
    }
    __syncthreads();
  }

  if (t == 0) {
    sums[blockIdx.x] = part[0];
  }
}
