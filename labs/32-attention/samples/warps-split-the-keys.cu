// expect: pass
// why: each warp takes every fourth key, and they merge through shared memory.
constexpr int D = 32;
constexpr float kScale = 0.17677670f;  // 1 / sqrt(D)

__global__ void attention(const float* q, const float* k, const float* v, int queries, int keys,
                          float* out) {
  __shared__ float parts[4][D + 2][32];
  int lane = threadIdx.x % 32;
  int warp = threadIdx.x / 32;
  alignas(float4) __shared__ float k_tile[32][D];
  alignas(float4) __shared__ float v_tile[32][D];
  int i = blockIdx.x * 32 + lane;
  int seen = i < queries ? keys - queries + i + 1 : 0;
  float mine[D], mix[D] = {};
  for (int d = 0; d < D; ++d) mine[d] = i < queries ? q[i * D + d] * kScale : 0.0f;
  float top = -INFINITY;
  float sum = 0.0f;
  for (int first = 0; first < keys; first += 32) {
    for (int e = threadIdx.x; e < 32 * 8; e += 128) {
      bool inside = first + e / 8 < keys;
      ((float4*)k_tile[e / 8])[e % 8] = inside ? ((const float4*)k)[first * 8 + e] : float4{};
      ((float4*)v_tile[e / 8])[e % 8] = inside ? ((const float4*)v)[first * 8 + e] : float4{};
    }
    __syncthreads();
    for (int row = warp; row < 32 && first + row < seen; row += 4) {
      float score = 0.0f;
      for (int d = 0; d < D; ++d) score += mine[d] * k_tile[row][d];
      if (score > top) {
        float shrink = expf(top - score);
        top = score;
        sum *= shrink;
        for (int d = 0; d < D; ++d) mix[d] *= shrink;
      }
      float weight = expf(score - top);
      sum += weight;
      for (int d = 0; d < D; ++d) mix[d] += weight * v_tile[row][d];
    }
    __syncthreads();
  }
  for (int d = 0; d < D; ++d) parts[warp][d][lane] = mix[d];
  parts[warp][D][lane] = top;
  parts[warp][D + 1][lane] = sum;
  __syncthreads();
  if (i >= queries) return;
  for (int w = 0; w < 4; ++w) top = fmaxf(top, parts[w][D][lane]);
  float shrink[4];
  sum = 0.0f;
  for (int w = 0; w < 4; ++w) {
    shrink[w] = expf(parts[w][D][lane] - top);
    sum += shrink[w] * parts[w][D + 1][lane];
  }
  for (int d = warp; d < D; d += 4) {
    float value = 0.0f;
    for (int w = 0; w < 4; ++w) value += shrink[w] * parts[w][d][lane];
    out[i * D + d] = value / sum;
  }
}
