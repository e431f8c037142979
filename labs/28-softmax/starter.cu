// Turn each row of scores into probabilities: set probs[i] to exp(scores[i]), divided by the sum of
// exp over its row. Each array holds its rows one after another, with cols numbers in each.
//
// The launch is one-dimensional, with a block for each row, and blockDim.x is a multiple of 32 up
// to 1024. cols >= 1. A score is from -1,000,000 to 1,000,000, or is masked: it is -INFINITY, and
// its probability is 0. No row is wholly masked. probs starts as garbage, and may be off by the
// rounding errors of single precision.
// Budget: no thread makes more than 200 + 8 * cols / blockDim.x accesses to global and shared
// memory together.

// Every thread of the block calls this, and gets the sum of all their values.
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

  float sum = 0.0f;
  for (int i = threadIdx.x; i < cols; i += blockDim.x) sum += expf(row[i]);
  sum = block_sum(sum);

  for (int i = threadIdx.x; i < cols; i += blockDim.x) out[i] = expf(row[i]) / sum;
}
