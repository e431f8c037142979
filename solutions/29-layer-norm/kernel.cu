// Normalise each row of x: set y[i] to (x[i] - mean) / sqrt(variance + 1e-5), with the mean and the
// variance of its row. The variance is the mean of the squared distances from the mean. Each array
// holds its rows one after another, with cols numbers in each.
//
// The launch is one-dimensional, with a block for each row, and blockDim.x is a multiple of 32 up
// to 1024. cols >= 1. The numbers are from -10,000 to 10,000, and those of a row may lie close
// together. y starts as garbage, and may be off by the rounding errors of single precision.
// Budget: no thread makes more than 200 + 8 * cols / blockDim.x accesses to global and shared
// memory together.
constexpr float kEpsilon = 1e-5f;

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
  __syncthreads();  // The next call overwrites the parts.
  return sum;
}

__global__ void layer_norm(const float* x, int cols, float* y) {
  const float* row = x + blockIdx.x * cols;
  float* out = y + blockIdx.x * cols;

  float sum = 0.0f;
  for (int i = threadIdx.x; i < cols; i += blockDim.x) sum += row[i];
  float mean = block_sum(sum) / cols;

  // The mean goes before anything is squared, so no two large sums have to cancel.
  float squares = 0.0f;
  for (int i = threadIdx.x; i < cols; i += blockDim.x) {
    float distance = row[i] - mean;
    squares += distance * distance;
  }
  float variance = block_sum(squares) / cols;

  float scale = rsqrtf(variance + kEpsilon);
  for (int i = threadIdx.x; i < cols; i += blockDim.x) out[i] = (row[i] - mean) * scale;
}
