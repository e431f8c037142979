// expect: budget
// why: three warps of the four only copy.
constexpr int D = 32;
constexpr float kScale = 0.17677670f;  // 1 / sqrt(D)

__global__ void attention(const float* q, const float* k, const float* v, int queries, int keys,
                          float* out) {
  alignas(float4) __shared__ float k_tile[32][D];
  alignas(float4) __shared__ float v_tile[32][D];
  int i = threadIdx.x < 32 ? blockIdx.x * 32 + threadIdx.x : queries;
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
    for (int row = 0; row < 32 && first + row < seen; row += 1) {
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
  for (int d = 0; d < D && i < queries; ++d) out[i * D + d] = mix[d] / sum;
}
