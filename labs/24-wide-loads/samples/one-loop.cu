// expect: pass
// why: One loop walks the aligned groups of the track, and takes a ragged one sample by sample.
constexpr int WIDTH = 8;

struct alignas(16) Pack {
  short samples[WIDTH];
};

__device__ short add_clamped(short a, short b) { return max(-32768, min(a + b, 32767)); }

__global__ void mix(const short* clip, int from, short* track, int to, int n) {
  int id = blockIdx.x * blockDim.x + threadIdx.x;
  int threads = gridDim.x * blockDim.x;
  int shift = from - to;

  for (int first = (to / WIDTH + id) * WIDTH; first < to + n; first += threads * WIDTH) {
    if (shift % WIDTH == 0 && first >= to && first + WIDTH <= to + n) {
      Pack a = *reinterpret_cast<const Pack*>(track + first);
      Pack b = *reinterpret_cast<const Pack*>(clip + first + shift);
      for (int k = 0; k < WIDTH; ++k) a.samples[k] = add_clamped(a.samples[k], b.samples[k]);
      *reinterpret_cast<Pack*>(track + first) = a;
    } else {
      for (int i = max(first, to); i < min(first + WIDTH, to + n); ++i) {
        track[i] = add_clamped(track[i], clip[i + shift]);
      }
    }
  }
}
