// expect: wrong-result
// why: the variance is no longer negative, but is still wrong.
constexpr float kEpsilon = 1e-5f;

__device__ float block_sum(float value) {
  __shared__ float part[32];
  for (int distance = 16; distance > 0; distance /= 2) {
    value += __shfl_xor_sync(0xffffffff, value, distance);
  }
  if (threadIdx.x % 32 == 0) part[threadIdx.x / 32] = value;
  __syncthreads();

  float sum = 0.0f;
  for (int warp = 0; warp < blockDim.x / 32; ++warp) sum += part[warp];
  __syncthreads();  // The next call overwrites the parts.
  return sum;
}

__global__ void layer_norm(const float* x, int cols, float* y) {
  const float* row = x + blockIdx.x * cols;
  float* out = y + blockIdx.x * cols;

  float sum = 0.0f;
  float squares = 0.0f;
  for (int i = threadIdx.x; i < cols; i += blockDim.x) {
    float value = row[i];
    sum += value;
    squares += value * value;
  }
  float mean = block_sum(sum) / cols;
  float variance = block_sum(squares) / cols - mean * mean;

  float scale = rsqrtf(fmaxf(variance, 0.0f) + kEpsilon);
  for (int i = threadIdx.x; i < cols; i += blockDim.x) out[i] = (row[i] - mean) * scale;
}
