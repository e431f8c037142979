// Mix n samples of a sound clip into a track: for each i < n, add clip[from + i] to track[to + i],
// and clamp the sum to the range of a short. The rest of track must not change.
//
// The launch is one-dimensional, with any number of blocks and 1 to 1024 threads a block. n >= 1,
// from >= 0 and to >= 0. Each array starts at a multiple of 16 bytes, and may end with the last
// sample that is mixed. They do not overlap.
// Speed: it is timed with 132 blocks of 256 threads and about 4 million samples. from and to then
// differ by a multiple of 8, but neither is a multiple of 8.
__device__ short add_clamped(short a, short b) { return max(-32768, min(a + b, 32767)); }

__global__ void mix(const short* clip, int from, short* track, int to, int n) {
  int id = blockIdx.x * blockDim.x + threadIdx.x;
  int threads = gridDim.x * blockDim.x;

  for (int i = id; i < n; i += threads) {
    track[to + i] = add_clamped(track[to + i], clip[from + i]);
  }
}
