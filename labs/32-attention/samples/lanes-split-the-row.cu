// expect: pass
// why: four lanes take eight numbers each, and work through whole tiles in base 2.
constexpr int D = 32;
constexpr float kScale = 0.17677670f;  // 1 / sqrt(D)

__global__ void attention(const float* q, const float* k, const float* v, int queries, int keys,
                          float* out) {
  alignas(float4) __shared__ float k_tile[32][D];
  alignas(float4) __shared__ float v_tile[32][D];
  int i = blockIdx.x * 32 + threadIdx.x / 4;
  int col = threadIdx.x % 4 * 8;
  int last = keys - queries + min(i, queries - 1);
  float mine[8], mix[8] = {};
  for (int d = 0; d < 8; ++d) mine[d] = q[min(i, queries - 1) * D + col + d] * kScale * 1.44269504f;
  float top = -INFINITY;
  float sum = 0.0f;
  for (int first = 0; first < keys; first += 32) {
    for (int e = threadIdx.x; e < 32 * 8; e += 128) {
      bool inside = first + e / 8 < keys;
      ((float4*)k_tile[e / 8])[e % 8] = inside ? ((const float4*)k)[first * 8 + e] : float4{};
      ((float4*)v_tile[e / 8])[e % 8] = inside ? ((const float4*)v)[first * 8 + e] : float4{};
    }
    __syncthreads();
    float scores[32];
    float next = top;
#pragma unroll
    for (int row = 0; row < 32; ++row) {
      float score = 0.0f;
      for (int d = 0; d < 8; ++d) score += mine[d] * k_tile[row][col + d];
      score += __shfl_xor_sync(0xffffffff, score, 1);
      score += __shfl_xor_sync(0xffffffff, score, 2);
      scores[row] = first + row <= last ? score : -INFINITY;
      next = fmaxf(next, scores[row]);
    }
    float shrink = exp2f(top - next);
    top = next;
    sum *= shrink;
    for (int d = 0; d < 8; ++d) mix[d] *= shrink;
#pragma unroll
    for (int row = 0; row < 32; ++row) {
      float weight = exp2f(scores[row] - top);
      sum += weight;
      for (int d = 0; d < 8; ++d) mix[d] += weight * v_tile[row][col + d];
    }
    __syncthreads();
  }
  for (int d = 0; d < 8 && i < queries; ++d) out[i * D + col + d] = __fdividef(mix[d], sum);
}
