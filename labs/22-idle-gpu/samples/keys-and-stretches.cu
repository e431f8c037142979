// expect: pass
// Small blocks each take one stretch of the row, and compare values and indices as one key.
constexpr int kThreads = 256;
constexpr int kEach = 16;

using Key = unsigned long long;

// A larger key is a larger value, or an equal one at a lower index. Adding 0 turns -0 into 0.
__device__ Key key_of(float value, int index) {
  unsigned bits = __float_as_uint(value + 0.0f);
  bits = bits >> 31 ? ~bits : bits | 0x80000000;
  return Key(bits) << 32 | ~unsigned(index);
}

__device__ Key block_max(Key key) {
  __shared__ Key keys[kThreads];
  int t = threadIdx.x;
  keys[t] = key;
  for (int half = kThreads / 2; half > 0; half /= 2) {
    __syncthreads();
    if (t < half) keys[t] = key = max(key, keys[t + half]);
  }
  return key;
}

__global__ void search(const float* in, int n, Key* winners) {
  int first = blockIdx.x * kThreads * kEach + threadIdx.x;
  Key key = 0;
#pragma unroll
  for (int k = 0; k < kEach; ++k) {
    int i = min(first + k * kThreads, n - 1);
    key = max(key, key_of(in[i], i));
  }
  key = block_max(key);
  if (threadIdx.x == 0) winners[blockIdx.x] = key;
}

__global__ void choose(const Key* winners, int count, int* out) {
  Key key = 0;
  for (int i = threadIdx.x; i < count; i += kThreads) key = max(key, winners[i]);
  key = block_max(key);
  if (threadIdx.x == 0) *out = ~unsigned(key);
}

void argmax(const float* in, int n, int* scratch, int* out) {
  int blocks = (n - 1) / (kThreads * kEach) + 1;
  Key* winners = reinterpret_cast<Key*>(scratch);
  search<<<blocks, kThreads>>>(in, n, winners);
  choose<<<1, kThreads>>>(winners, blocks, out);
}
