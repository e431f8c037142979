// expect: out-of-bounds
// why: The track need not be aligned where the clip is.
constexpr int WIDTH = 8;

struct alignas(16) Pack {
  short samples[WIDTH];
};

__device__ short add_clamped(short a, short b) { return max(-32768, min(a + b, 32767)); }

__global__ void mix(const short* clip, int from, short* track, int to, int n) {
  int id = blockIdx.x * blockDim.x + threadIdx.x;
  int threads = gridDim.x * blockDim.x;
  clip += from;
  track += to;

  int head = min(n, (WIDTH - from % WIDTH) % WIDTH);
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
