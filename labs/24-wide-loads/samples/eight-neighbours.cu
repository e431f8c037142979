// expect: budget
// why: Each thread takes eight neighbours, but loads them one by one.
__device__ short add_clamped(short a, short b) { return max(-32768, min(a + b, 32767)); }

__global__ void mix(const short* clip, int from, short* track, int to, int n) {
  int id = blockIdx.x * blockDim.x + threadIdx.x;
  int threads = gridDim.x * blockDim.x;

  for (int first = 8 * id; first < n; first += 8 * threads) {
    for (int i = first; i < min(first + 8, n); ++i) {
      track[to + i] = add_clamped(track[to + i], clip[from + i]);
    }
  }
}
