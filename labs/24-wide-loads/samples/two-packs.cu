// expect: pass
// why: Each turn has two packs of each array in flight.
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

  int head = from % WIDTH == to % WIDTH ? min(n, (WIDTH - to % WIDTH) % WIDTH) : n;
  int packs = (n - head) / WIDTH;
  int tail = head + packs * WIDTH;

  const Pack* clip_packs = reinterpret_cast<const Pack*>(clip + head);
  Pack* track_packs = reinterpret_cast<Pack*>(track + head);
  for (int p = id; p < packs; p += 2 * threads) {
    int q = p + threads < packs ? p + threads : p;
    Pack a = track_packs[p], b = clip_packs[p];
    Pack c = track_packs[q], d = clip_packs[q];
    for (int k = 0; k < WIDTH; ++k) {
      a.samples[k] = add_clamped(a.samples[k], b.samples[k]);
      c.samples[k] = add_clamped(c.samples[k], d.samples[k]);
    }
    track_packs[p] = a;
    if (q != p) track_packs[q] = c;
  }

  for (int i = id; i < head; i += threads) track[i] = add_clamped(track[i], clip[i]);
  for (int i = tail + id; i < n; i += threads) track[i] = add_clamped(track[i], clip[i]);
}
