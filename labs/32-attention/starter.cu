// Attention. q and out have `queries` rows, and k and v have `keys` rows, each of 32 numbers. Query
// i sees key j if j <= keys - queries + i, and gives it the score dot(q[i], k[j]) / sqrt(32). Set
// out[i] to the sum of p[j] * v[j] over those keys, where p is the softmax of their scores.
//
// The launch is one-dimensional, with a block of 128 threads for every 32 queries, rounded up.
// 1 <= queries <= keys, and there may be any number of keys. The numbers are from -32 to 32, and
// each array starts at a multiple of 16 bytes. out starts as garbage, and may be off by the
// rounding errors of single precision.
// Budget: no score is stored: only these four arrays may be used, and 1 KB of local memory. From
// 256 keys up, for each key, a block reads at most 192 bytes of k and 192 of v, and no thread runs
// more than 120 instructions. A request to shared memory averages at most 1 extra pass.
constexpr int D = 32;
constexpr float kScale = 0.17677670f;  // 1 / sqrt(D)

__device__ float warp_sum(float value) {
  for (int distance = 16; distance > 0; distance /= 2) {
    value += __shfl_xor_sync(0xffffffff, value, distance);
  }
  return value;
}

// A warp takes one query at a time, and each lane takes one of its numbers.
__global__ void attention(const float* q, const float* k, const float* v, int queries, int keys,
                          float* out) {
  int lane = threadIdx.x % 32;
  int warp = threadIdx.x / 32;
  int first = blockIdx.x * 32;

  for (int i = first + warp; i < min(first + 32, queries); i += 4) {
    float mine = q[i * D + lane] * kScale;
    float top = -INFINITY;
    float sum = 0.0f;
    float mix = 0.0f;
    for (int j = 0; j <= keys - queries + i; ++j) {
      float score = warp_sum(mine * k[j * D + lane]);
      top = fmaxf(top, score);
      float weight = expf(score - top);
      sum += weight;
      mix += weight * v[j * D + lane];
    }
    out[i * D + lane] = mix / sum;
  }
}
