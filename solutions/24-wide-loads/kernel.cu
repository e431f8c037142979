// Mix n samples of a sound clip into a track: for each i < n, add clip[from + i] to track[to + i],
// and clamp the sum to the range of a short. The rest of track must not change.
//
// The launch is one-dimensional, with any number of blocks and 1 to 1024 threads a block. n >= 1,
// from >= 0 and to >= 0. Each array starts at a multiple of 16 bytes, and may end with the last
// sample that is mixed. They do not overlap.
// Speed: it is timed with 132 blocks of 256 threads and about 4 million samples. from and to then
// differ by a multiple of 8, but neither is a multiple of 8.
constexpr int WIDTH = 8;

// The alignment lets the compiler move a whole Pack with one instruction.
struct alignas(16) Pack {
  short samples[WIDTH];
};

__device__ short add_clamped(short a, short b) { return max(-32768, min(a + b, 32767)); }

__global__ void mix(const short* clip, int from, short* track, int to, int n) {
  int id = blockIdx.x * blockDim.x + threadIdx.x;
  int threads = gridDim.x * blockDim.x;
  clip += from;
  track += to;

  // The head is the samples before the first multiple of 16 bytes. If the two arrays do not reach
  // one together, it is all of them.
  int head = from % WIDTH == to % WIDTH ? min(n, (WIDTH - to % WIDTH) % WIDTH) : n;
  int packs = (n - head) / WIDTH;
  int tail = head + packs * WIDTH;

  const Pack* clip_packs = reinterpret_cast<const Pack*>(clip + head);
  Pack* track_packs = reinterpret_cast<Pack*>(track + head);
  for (int p = id; p < packs; p += threads) {
    Pack a = track_packs[p];
    Pack b = clip_packs[p];
    for (int k = 0; k < WIDTH; ++k) a.samples[k] = add_clamped(a.samples[k], b.samples[k]);
    track_packs[p] = a;
  }

  for (int i = id; i < head; i += threads) track[i] = add_clamped(track[i], clip[i]);
  for (int i = tail + id; i < n; i += threads) track[i] = add_clamped(track[i], clip[i]);
}
