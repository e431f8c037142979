// expect: pass
// Only 2-byte accesses, but 64 of them at once, at constant offsets from an aligned start.
constexpr int THREADS = 256;
constexpr int BATCH = 32;

__device__ short add_clamped(short a, short b) { return max(-32768, min(a + b, 32767)); }

__global__ void mix(const short* __restrict__ clip, int from, short* __restrict__ track, int to,
                    int n) {
  int id = blockIdx.x * blockDim.x + threadIdx.x;
  int threads = gridDim.x * blockDim.x;
  clip += from;
  track += to;

  int head = min(n, -to & 63);
  int tiles = blockDim.x == THREADS ? (n - head) / (BATCH * THREADS) : 0;
  for (int i = id; i < head; i += threads) track[i] = add_clamped(track[i], clip[i]);
  for (int tile = blockIdx.x; tile < tiles; tile += gridDim.x) {
    int at = head + tile * BATCH * THREADS + threadIdx.x;
    short a[BATCH], b[BATCH];
#pragma unroll
    for (int k = 0; k < BATCH; ++k) {
      a[k] = track[at + k * THREADS];
      b[k] = clip[at + k * THREADS];
    }
#pragma unroll
    for (int k = 0; k < BATCH; ++k) track[at + k * THREADS] = add_clamped(a[k], b[k]);
  }
  for (int i = head + tiles * BATCH * THREADS + id; i < n; i += threads) {
    track[i] = add_clamped(track[i], clip[i]);
  }
}
