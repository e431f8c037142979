// expect: wrong-result
// why: large scores overflow.
constexpr int D = 32;
constexpr float kScale = 0.17677670f;  // 1 / sqrt(D)

__device__ float warp_sum(float value) {
  for (int distance = 16; distance > 0; distance /= 2) {
    value += __shfl_xor_sync(0xffffffff, value, distance);
  }
  return value;
}

__global__ void attention(const float* q, const float* k, const float* v, int queries, int keys,
                          float* out) {
  int lane = threadIdx.x % 32;
  int warp = threadIdx.x / 32;
  int first = blockIdx.x * 32;

  for (int i = first + warp; i < min(first + 32, queries); i += 4) {
    float mine = q[i * D + lane] * kScale;
    float sum = 0.0f;
    float mix = 0.0f;
    for (int j = 0; j <= keys - queries + i; ++j) {
      float score = warp_sum(mine * k[j * D + lane]);
      float weight = expf(score);
      sum += weight;
      mix += weight * v[j * D + lane];
    }
    out[i * D + lane] = mix / sum;
  }
}
