// expect: budget
// why: the keys are read once, but every score still takes five shuffles.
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
  alignas(float4) __shared__ float k_tile[32][D];
  alignas(float4) __shared__ float v_tile[32][D];
  int lane = threadIdx.x % 32;
  int base = blockIdx.x * 32 + threadIdx.x / 32;
  float mine[8], top[8], sum[8] = {}, mix[8] = {};
  for (int n = 0; n < 8; ++n) {
    mine[n] = base + 4 * n < queries ? q[(base + 4 * n) * D + lane] * kScale : 0.0f;
    top[n] = -INFINITY;
  }
  for (int first = 0; first < keys; first += 32) {
    for (int e = threadIdx.x; e < 32 * 8; e += 128) {
      bool inside = first + e / 8 < keys;
      ((float4*)k_tile[e / 8])[e % 8] = inside ? ((const float4*)k)[first * 8 + e] : float4{};
      ((float4*)v_tile[e / 8])[e % 8] = inside ? ((const float4*)v)[first * 8 + e] : float4{};
    }
    __syncthreads();
    for (int n = 0; n < 8 && base + 4 * n < queries; ++n) {
      for (int row = 0; row < 32 && first + row <= keys - queries + base + 4 * n; ++row) {
        float score = warp_sum(mine[n] * k_tile[row][lane]);
        float next = fmaxf(top[n], score);
        float shrink = __expf(top[n] - next);
        float weight = __expf(score - next);
        top[n] = next;
        sum[n] = sum[n] * shrink + weight;
        mix[n] = mix[n] * shrink + weight * v_tile[row][lane];
      }
    }
    __syncthreads();
  }
  for (int n = 0; n < 8 && base + 4 * n < queries; ++n)
    out[(base + 4 * n) * D + lane] = mix[n] / sum[n];
}
