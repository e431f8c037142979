// expect: wrong-result
// why: a double overflows too, from a score of 710.
__device__ double block_sum(double value) {
  __shared__ double part[32];
  for (int distance = 16; distance > 0; distance /= 2) {
    value += __shfl_xor_sync(0xffffffff, value, distance);
  }
  if (threadIdx.x % 32 == 0) part[threadIdx.x / 32] = value;
  __syncthreads();

  double sum = 0.0f;
  for (int warp = 0; warp < blockDim.x / 32; ++warp) sum += part[warp];
  return sum;
}

__global__ void softmax(const float* scores, int cols, float* probs) {
  const float* row = scores + blockIdx.x * cols;
  float* out = probs + blockIdx.x * cols;

  double sum = 0.0f;
  for (int i = threadIdx.x; i < cols; i += blockDim.x) sum += exp((double)row[i]);
  sum = block_sum(sum);

  for (int i = threadIdx.x; i < cols; i += blockDim.x) out[i] = exp((double)row[i]) / sum;
}
