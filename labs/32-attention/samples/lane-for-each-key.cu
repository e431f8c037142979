// expect: pass
// why: a lane scores one key of the tile, and then sums one number of the values.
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
  __shared__ float q_tile[32][D], k_tile[32][D + 1], v_tile[32][D];
  int lane = threadIdx.x % 32;
  int warp = threadIdx.x / 32;
  int base = blockIdx.x * 32 + warp;
  float top[8], sum[8] = {}, mix[8] = {};
  for (int n = 0; n < 8; ++n) {
    if (base + 4 * n < queries) q_tile[warp + 4 * n][lane] = q[(base + 4 * n) * D + lane] * kScale;
    top[n] = -INFINITY;
  }
  for (int first = 0; first < keys; first += 32) {
    for (int row = warp; row < 32; row += 4) {
      k_tile[row][lane] = first + row < keys ? k[(first + row) * D + lane] : 0.0f;
      v_tile[row][lane] = first + row < keys ? v[(first + row) * D + lane] : 0.0f;
    }
    __syncthreads();
#pragma unroll
    for (int n = 0; n < 8; ++n) {
      if (base + 4 * n >= queries) continue;
      float score = 0.0f;
      for (int d = 0; d < D; ++d) score += q_tile[warp + 4 * n][d] * k_tile[lane][d];
      if (first + lane > keys - queries + base + 4 * n) score = -INFINITY;
      float next = fmaxf(top[n], score);
      for (int d = 16; d > 0; d /= 2) next = fmaxf(next, __shfl_xor_sync(0xffffffff, next, d));
      float shrink = expf(top[n] - next);
      float weight = expf(score - next);
      top[n] = next;
      sum[n] = sum[n] * shrink + warp_sum(weight);
      mix[n] *= shrink;
      for (int row = 0; row < 32; ++row)
        mix[n] += __shfl_sync(0xffffffff, weight, row) * v_tile[row][lane];
    }
    __syncthreads();
  }
  for (int n = 0; n < 8 && base + 4 * n < queries; ++n)
    out[(base + 4 * n) * D + lane] = mix[n] / sum[n];
}
