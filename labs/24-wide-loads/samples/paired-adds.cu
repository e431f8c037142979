// expect: pass
// why: It moves uint4 values, and adds two samples with each intrinsic.
constexpr int WIDTH = 8;

__device__ short add_clamped(short a, short b) { return max(-32768, min(a + b, 32767)); }

__global__ void mix(const short* clip, int from, short* track, int to, int n) {
  int id = blockIdx.x * blockDim.x + threadIdx.x;
  int threads = gridDim.x * blockDim.x;
  clip += from;
  track += to;

  int head = from % WIDTH == to % WIDTH ? min(n, (WIDTH - to % WIDTH) % WIDTH) : n;
  int packs = (n - head) / WIDTH;
  int tail = head + packs * WIDTH;

  const uint4* clip_packs = reinterpret_cast<const uint4*>(clip + head);
  uint4* track_packs = reinterpret_cast<uint4*>(track + head);
  for (int p = id; p < packs; p += threads) {
    uint4 a = track_packs[p];
    uint4 b = clip_packs[p];
    track_packs[p] = {__vaddss2(a.x, b.x), __vaddss2(a.y, b.y), __vaddss2(a.z, b.z),
                      __vaddss2(a.w, b.w)};
  }

  for (int i = id; i < head; i += threads) track[i] = add_clamped(track[i], clip[i]);
  for (int i = tail + id; i < n; i += threads) track[i] = add_clamped(track[i], clip[i]);
}
