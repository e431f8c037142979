// expect: budget
// The peak is found as y is made, and the division has a launch of its own.
constexpr int kThreads = 256;

__device__ float next_value(const float* gain, const float* x, int n, int i) {
  float left = i > 0 ? x[i - 1] : 0.0f;
  float right = i + 1 < n ? x[i + 1] : 0.0f;
  return left + gain[i] * x[i] + right;
}

// Raises *peak to the largest value in this block. All of its threads must call it. Floats that are
// not negative are in the same order as their bits, so it compares those, as ints.
__device__ void raise_peak(float* peak, float value) {
  __shared__ int warps[kThreads / 32];
  int t = threadIdx.x;
  int bits = __float_as_int(value);
  for (int distance = 16; distance > 0; distance /= 2) {
    bits = max(bits, __shfl_xor_sync(0xffffffff, bits, distance));
  }
  if (t % 32 == 0) warps[t / 32] = bits;
  __syncthreads();
  if (t == 0) {
    for (int other : warps) bits = max(bits, other);
    atomicMax(reinterpret_cast<int*>(peak), bits);
  }
}

__global__ void spread(const float* gain, const float* x, int n, float* y, float* peak) {
  int i = blockIdx.x * kThreads + threadIdx.x;
  float value = i < n ? next_value(gain, x, n, i) : 0.0f;
  if (i < n) y[i] = value;
  raise_peak(peak, value);
}

__global__ void divide(const float* y, int n, const float* peak, float* x) {
  int i = blockIdx.x * kThreads + threadIdx.x;
  if (i < n) x[i] = y[i] / *peak;
}

void iterate(const float* gain, float* x, int n, int turns, float* scratch, float* peaks) {
  int blocks = (n + kThreads - 1) / kThreads;
  cudaMemset(peaks, 0, turns * sizeof(float));
  for (int t = 0; t < turns; ++t) {
    spread<<<blocks, kThreads>>>(gain, x, n, scratch, &peaks[t]);
    divide<<<blocks, kThreads>>>(scratch, n, &peaks[t], x);
  }
}
