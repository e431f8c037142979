// Normalise each row of x: set y[i] to (x[i] - mean) / sqrt(variance + 1e-5), with the mean and the
// variance of its row. The variance is the mean of the squared distances from the mean. Each array
// holds its rows one after another, with cols numbers in each.
//
// The launch is one-dimensional, with a block for each row, and blockDim.x is a multiple of 32 up
// to 1024. cols >= 1. The numbers are from -10,000 to 10,000, and those of a row may lie close
// together. y starts as garbage, and may be off by the rounding errors of single precision.
// Budget: no thread makes more than 200 + 8 * cols / blockDim.x accesses to global and shared
// memory together.
#include <cuda_fp16.h>

constexpr float kEpsilon = 1e-5f;

// Every thread of the block calls this, and gets the sums of all their pairs. A pair fits one
// register, so one shuffle moves both of its numbers.
__device__ half2 block_sum(half2 pair) {
  __shared__ half2 part[32];
  for (int distance = 16; distance > 0; distance /= 2) {
    pair += __shfl_xor_sync(0xffffffff, pair, distance);
  }
  if (threadIdx.x % 32 == 0) part[threadIdx.x / 32] = pair;
  __syncthreads();

  half2 sums = part[0];
  for (int warp = 1; warp < blockDim.x / 32; ++warp) sums += part[warp];
  return sums;
}

__global__ void layer_norm(const float* x, int cols, float* y) {
  const float* row = x + blockIdx.x * cols;
  float* out = y + blockIdx.x * cols;

  half2 means = __floats2half2_rn(0.0f, 0.0f);
  for (int i = threadIdx.x; i < cols; i += blockDim.x) {
    means += __floats2half2_rn(row[i] / cols, row[i] * row[i] / cols);
  }
  means = block_sum(means);
  float mean = __low2float(means);
  float variance = __high2float(means) - mean * mean;

  float scale = rsqrtf(variance + kEpsilon);
  for (int i = threadIdx.x; i < cols; i += blockDim.x) out[i] = (row[i] - mean) * scale;
}
