// expect: budget
// why: the scores go through local memory.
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
  int first = blockIdx.x * 32;
  for (int i = first + threadIdx.x / 32; i < min(first + 32, queries); i += 4) {
    float scores[5000];
    float top = -INFINITY;
    for (int j = 0; j <= keys - queries + i; ++j) {
      float score = warp_sum(q[i * D + lane] * k[j * D + lane]) * kScale;
      scores[j] = score;
      top = fmaxf(top, score);
    }
    float sum = 0.0f;
    float mix = 0.0f;
    for (int j = 0; j <= keys - queries + i; ++j) {
      float weight = expf(scores[j] - top);
      sum += weight;
      mix += weight * v[j * D + lane];
    }
    out[i * D + lane] = mix / sum;
  }
}
