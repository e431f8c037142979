// expect: pass
// The whole loop is one launch, of so few blocks that all run at once and can wait for each other.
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

__device__ int arrived;

__global__ void all_turns(const float* gain, float* x, int n, int turns, float* scratch,
                          float* peaks) {
  int i = blockIdx.x * kThreads + threadIdx.x;
  float* from = x;
  float divisor = 1.0f, y = 0.0f;
  for (int t = 0; t < turns; ++t) {
    float* to = from == x ? scratch : x;
    if (i < n) to[i] = y = next_value(gain, from, n, i) / divisor;
    raise_peak(&peaks[t], y);
    if (threadIdx.x == 0) {
      __threadfence();
      atomicAdd(&arrived, 1);
      while (atomicAdd(&arrived, 0) < (t + 1) * gridDim.x) {}
      __threadfence();
    }
    __syncthreads();
    divisor = peaks[t];
    from = to;
  }
  if (i < n) x[i] = y / divisor;
}

__global__ void clear(float* peaks) {
  peaks[threadIdx.x] = 0.0f;
  if (threadIdx.x == 0) arrived = 0;
}

void iterate(const float* gain, float* x, int n, int turns, float* scratch, float* peaks) {
  clear<<<1, turns>>>(peaks);
  all_turns<<<(n + kThreads - 1) / kThreads, kThreads>>>(gain, x, n, turns, scratch, peaks);
}
