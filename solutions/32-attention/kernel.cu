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

// Four neighbouring lanes share a query, and each takes every fourth key.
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
  // The padding puts the four rows that a warp reads at once in different banks.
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

    float scores[8] = {};
    float next = top;
#pragma unroll
    for (int n = 0; n < 8; ++n) {
      int row = 4 * n + part;
      if (first + row >= seen) continue;
      for (int d = 0; d < D; ++d) scores[n] += mine[d] * k_tile[row][d];
      next = fmaxf(next, scores[n]);
    }

    // What has been summed so far was weighed against the old maximum.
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
