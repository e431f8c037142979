// expect: pass
// why: it keeps one score at a time, and converts the totals only when the maximum grows.
constexpr int D = 32;
constexpr float kScale = 0.17677670f;  // 1 / sqrt(D)

__device__ float max_of_four(float value) {
  value = fmaxf(value, __shfl_xor_sync(0xffffffff, value, 1));
  return fmaxf(value, __shfl_xor_sync(0xffffffff, value, 2));
}

__device__ float sum_of_four(float value) {
  value += __shfl_xor_sync(0xffffffff, value, 1);
  return value + __shfl_xor_sync(0xffffffff, value, 2);
}

__global__ void attention(const float* q, const float* k, const float* v, int queries, int keys,
                          float* out) {
  alignas(float4) __shared__ float k_tile[32][D + 4];
  alignas(float4) __shared__ float v_tile[32][D + 4];
  int part = threadIdx.x % 4;
  int i = blockIdx.x * 32 + threadIdx.x / 4;
  bool is_query = i < queries;
  int seen = is_query ? keys - queries + i + 1 : 0;

  float mine[D];
  for (int d = 0; d < D; ++d) mine[d] = is_query ? q[i * D + d] * kScale : 0.0f;
  float top = -1e30f;  // Finite, since a lane may have no key, and inf - inf is NaN.
  float sum = 0.0f;
  float mix[D] = {};

  for (int first = 0; first < keys; first += 32) {
    for (int turn = 0; turn < 8; ++turn) {
      int row = 4 * turn + threadIdx.x / D;
      int d = threadIdx.x % D;
      if (first + row >= keys) break;
      k_tile[row][d] = k[(first + row) * D + d];
      v_tile[row][d] = v[(first + row) * D + d];
    }
    __syncthreads();

    for (int row = part; row < 32 && first + row < seen; row += 4) {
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

  float shrink = __expf(top - max_of_four(top));
  float share = shrink / sum_of_four(sum * shrink);
  for (int d = 0; d < D; ++d) {
    float value = sum_of_four(mix[d] * share);
    if (is_query && part == 0) out[i * D + d] = value;
  }
}
