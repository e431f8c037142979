// expect: budget
// The whole loop is one launch of one block, which leaves the rest of the GPU idle.
constexpr int kThreads = 1024;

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

__global__ void all_turns(const float* gain, float* x, int n, int turns, float* y, float* peaks) {
  for (int t = 0; t < turns; ++t) {
    float largest = 0.0f;
    for (int i = threadIdx.x; i < n; i += kThreads) {
      y[i] = next_value(gain, x, n, i);
      largest = fmaxf(largest, y[i]);
    }
    raise_peak(&peaks[t], largest);
    __syncthreads();
    float peak = peaks[t];
    for (int i = threadIdx.x; i < n; i += kThreads) x[i] = y[i] / peak;
    __syncthreads();
  }
}

void iterate(const float* gain, float* x, int n, int turns, float* scratch, float* peaks) {
  cudaMemset(peaks, 0, turns * sizeof(float));
  all_turns<<<1, kThreads>>>(gain, x, n, turns, scratch, peaks);
}
