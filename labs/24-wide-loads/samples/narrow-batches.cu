// expect: budget
// why: It has as many bytes in flight as wide loads have, in eight times the requests.
__device__ short add_clamped(short a, short b) { return max(-32768, min(a + b, 32767)); }

__global__ void mix(const short* clip, int from, short* track, int to, int n) {
  int id = blockIdx.x * blockDim.x + threadIdx.x;
  int threads = gridDim.x * blockDim.x;
  clip += from;
  track += to;

  int i = id;
  for (; i + 7 * threads < n; i += 8 * threads) {
    short sums[8];
    for (int k = 0; k < 8; ++k) {
      sums[k] = add_clamped(track[i + k * threads], clip[i + k * threads]);
    }
    for (int k = 0; k < 8; ++k) track[i + k * threads] = sums[k];
  }
  for (; i < n; i += threads) track[i] = add_clamped(track[i], clip[i]);
}
