// expect: pass
// Each thread makes four values, and scales the three that each is made from.
constexpr int kThreads = 128;
constexpr int kEach = 4;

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

__global__ void take_turn(const float* __restrict__ gain, const float* __restrict__ from, int n,
                          const float* last_peak, float* __restrict__ to, float* peak) {
  float scale = last_peak ? 1.0f / *last_peak : 1.0f;
  auto x = [&](int i) { return i >= 0 && i < n ? from[i] * scale : 0.0f; };
  float largest = 0.0f;
#pragma unroll
  for (int k = 0; k < kEach; ++k) {
    int i = (blockIdx.x * kEach + k) * kThreads + threadIdx.x;
    float y = i < n ? fmaf(gain[i], x(i), x(i - 1) + x(i + 1)) : 0.0f;
    if (i < n) to[i] = y;
    largest = fmaxf(largest, y);
  }
  raise_peak(peak, largest);
}

__global__ void divide(const float* y, int n, const float* peak, float* x) {
  int i = blockIdx.x * kThreads + threadIdx.x;
  if (i < n) x[i] = y[i] / *peak;
}

void iterate(const float* gain, float* x, int n, int turns, float* scratch, float* peaks) {
  int blocks = (n - 1) / (kThreads * kEach) + 1;
  float* arrays[] = {x, scratch};
  cudaMemsetAsync(peaks, 0, turns * sizeof(float));
  for (int t = 0; t < turns; ++t) {
    take_turn<<<blocks, kThreads>>>(gain, arrays[t % 2], n, t > 0 ? &peaks[t - 1] : nullptr,
                                    arrays[1 - t % 2], &peaks[t]);
  }
  divide<<<blocks * kEach, kThreads>>>(arrays[turns % 2], n, &peaks[turns - 1], x);
}
