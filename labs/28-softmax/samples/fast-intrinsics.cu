// expect: pass
// why: the fast exponential and division are within the bound.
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

__device__ float block_max(float value) {
  __shared__ float tops[32];
  for (int distance = 16; distance > 0; distance /= 2) {
    value = fmaxf(value, __shfl_xor_sync(0xffffffff, value, distance));
  }
  if (threadIdx.x % 32 == 0) tops[threadIdx.x / 32] = value;
  __syncthreads();

  for (int warp = 0; warp < blockDim.x / 32; ++warp) value = fmaxf(value, tops[warp]);
  return value;
}

__global__ void softmax(const float* scores, int cols, float* probs) {
  const float* row = scores + blockIdx.x * cols;
  float* out = probs + blockIdx.x * cols;

  float top = -INFINITY;
  for (int i = threadIdx.x; i < cols; i += blockDim.x) top = fmaxf(top, row[i]);
  top = block_max(top);

  float sum = 0.0f;
  for (int i = threadIdx.x; i < cols; i += blockDim.x) sum += __expf(row[i] - top);
  sum = block_sum(sum);

  for (int i = threadIdx.x; i < cols; i += blockDim.x)
    out[i] = __fdividef(__expf(row[i] - top), sum);
}
