// expect: pass
// A thread works out its neighbours' y too, so that it can take a second turn at once.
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

// Leaves the second turn's y, and its peak, too large by a factor of the first turn's peak.
__global__ void take_turns(const float* gain, const float* from, int n, int t, int turns, float* to,
                           float* peaks) {
  int i = blockIdx.x * kThreads + threadIdx.x;
  float divisor = t > 0 ? peaks[t - 1] : 1.0f;
  auto y = [&](int j) { return j >= 0 && j < n ? next_value(gain, from, n, j) / divisor : 0.0f; };
  float first = y(i);
  float second = i < n ? y(i - 1) + gain[i] * first + y(i + 1) : 0.0f;
  bool both = t + 1 < turns;
  if (i < n) to[i] = both ? second : first;
  raise_peak(&peaks[t], first);
  __syncthreads();
  if (both) raise_peak(&peaks[t + 1], second);
}

__global__ void divide(const float* y, int n, const float* peak, float* x) {
  int i = blockIdx.x * kThreads + threadIdx.x;
  if (i < n) x[i] = y[i] / *peak;
}

__global__ void correct_peaks(float* peaks, int turns) {
  int t = 2 * threadIdx.x + 1;
  if (t < turns) peaks[t] /= peaks[t - 1];
}

void iterate(const float* gain, float* x, int n, int turns, float* scratch, float* peaks) {
  int blocks = (n + kThreads - 1) / kThreads;
  cudaMemset(peaks, 0, turns * sizeof(float));
  float* from = x;
  for (int t = 0; t < turns; t += 2) {
    float* to = from == x ? scratch : x;
    take_turns<<<blocks, kThreads>>>(gain, from, n, t, turns, to, peaks);
    from = to;
  }
  divide<<<blocks, kThreads>>>(from, n, &peaks[turns - 1], x);
  correct_peaks<<<1, 32>>>(peaks, turns);
}
