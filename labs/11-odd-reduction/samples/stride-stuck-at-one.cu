// expect: timeout
// why: rounding up leaves the stride at 1 for ever.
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

  for (int stride = (blockDim.x + 1) / 2; stride > 0; stride = (stride + 1) / 2) {
    if (t < stride) {
      part[t] += part[t + stride];
    }
    __syncthreads();
  }

  if (t == 0) {
    sums[blockIdx.x] = part[0];
  }
}
