// expect: wrong-result
// why: a lane with no key subtracts one infinity from another.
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
  float top = -INFINITY;  // Finite, since a lane may have no key, and inf - inf is NaN.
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

    float scores[8] = {};
    float next = top;
#pragma unroll
    for (int n = 0; n < 8; ++n) {
      int row = 4 * n + part;
      if (first + row >= seen) continue;
      for (int d = 0; d < D; ++d) scores[n] += mine[d] * k_tile[row][d];
      next = fmaxf(next, scores[n]);
    }

    float shrink = __expf(top - next);
    top = next;
    sum *= shrink;
    for (int d = 0; d < D; ++d) mix[d] *= shrink;

#pragma unroll
    for (int n = 0; n < 8; ++n) {
      int row = 4 * n + part;
      if (first + row >= seen) continue;
      float weight = __expf(scores[n] - top);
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
