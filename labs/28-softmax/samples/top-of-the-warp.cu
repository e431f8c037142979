// expect: wrong-result
// why: each warp scales its terms by a different factor.
__device__ float block_sum(float value) {
  __shared__ float part[32];
  for (int distance = 16; distance > 0; distance /= 2) {
    value += __shfl_xor_sync(0xffffffff, value, distance);
  }
  if (threadIdx.x % 32 == 0) part[threadIdx.x / 32] = value;
  __syncthreads();

  float sum = 0.0f;
  for (int warp = 0; warp < blockDim.x / 32; ++warp) sum += part[warp];
  return sum;
}

__global__ void softmax(const float* scores, int cols, float* probs) {
  const float* row = scores + blockIdx.x * cols;
  float* out = probs + blockIdx.x * cols;

  float top = -INFINITY;
  for (int i = threadIdx.x; i < cols; i += blockDim.x) top = fmaxf(top, row[i]);
  for (int d = 16; d > 0; d /= 2) top = fmaxf(top, __shfl_xor_sync(0xffffffff, top, d));

  float sum = 0.0f;
  for (int i = threadIdx.x; i < cols; i += blockDim.x) sum += expf(row[i] - top);
  sum = block_sum(sum);

  for (int i = threadIdx.x; i < cols; i += blockDim.x) out[i] = expf(row[i] - top) / sum;
}
