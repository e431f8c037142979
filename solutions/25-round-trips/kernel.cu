// Write iterate, a host function that takes x through some turns. In each turn, with t from 0:
//   y[i] = x[i - 1] + gain[i] * x[i] + x[i + 1] for every i below n, with 0 beyond either end of x;
//   peaks[t] = the largest y[i];
//   x[i] = y[i] / peaks[t] for every i.
// All four arrays are in the device's memory. Kernels must do the work, and you choose the kernels
// and their launches. A result may be off by one part in a million for each turn.
//
// n is from 1 to 65,536, and turns from 1 to 40. Each gain is from 1 to 2, and each x starts from
// 1 to 100. scratch has room for n floats, to use as you like. It and peaks start as garbage.
// Speed: the call is timed with n from 60,000 to 65,536, and 30 to 33 turns.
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

// from holds the y of the turn before, which has yet to be divided by that turn's peak.
__global__ void take_turn(const float* gain, const float* from, int n, int t, float* to,
                          float* peaks) {
  int i = blockIdx.x * kThreads + threadIdx.x;
  float divisor = t > 0 ? peaks[t - 1] : 1.0f;
  float y = 0.0f;
  if (i < n) {
    y = next_value(gain, from, n, i) / divisor;
    to[i] = y;
  }
  raise_peak(&peaks[t], y);
}

__global__ void divide(const float* y, int n, const float* peak, float* x) {
  int i = blockIdx.x * kThreads + threadIdx.x;
  if (i < n) x[i] = y[i] / *peak;
}

void iterate(const float* gain, float* x, int n, int turns, float* scratch, float* peaks) {
  int blocks = (n + kThreads - 1) / kThreads;
  cudaMemset(peaks, 0, turns * sizeof(float));
  float* from = x;
  for (int t = 0; t < turns; ++t) {
    float* to = from == x ? scratch : x;
    take_turn<<<blocks, kThreads>>>(gain, from, n, t, to, peaks);
    from = to;
  }
  divide<<<blocks, kThreads>>>(from, n, &peaks[turns - 1], x);
}
