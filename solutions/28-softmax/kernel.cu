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

// The same for the largest. It has its own array, which some warps may still be reading when
// others have gone on to the sum.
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

  // No term is now above 1, and one of them is 1, so the sum is from 1 to cols.
  float sum = 0.0f;
  for (int i = threadIdx.x; i < cols; i += blockDim.x) sum += expf(row[i] - top);
  sum = block_sum(sum);

  for (int i = threadIdx.x; i < cols; i += blockDim.x) out[i] = expf(row[i] - top) / sum;
}
