// expect: budget
// why: A loop that stays a loop indexes the arrays at run time.
constexpr int K = 8;

__global__ void top_experts(const float* scores, int experts, int tokens, int* chosen) {
  int token = blockIdx.x * blockDim.x + threadIdx.x;
  if (token >= tokens) return;

  float best[K];
  int who[K];
  for (int k = 0; k < K; ++k) {
    best[k] = -INFINITY;
    who[k] = 0;
  }

  for (int e = 0; e < experts; ++e) {
    float score = scores[e * tokens + token];
#pragma unroll 1
    for (int k = K - 1; k >= 0; --k) {
      if (k > 0 && score > best[k - 1]) {
        best[k] = best[k - 1];
        who[k] = who[k - 1];
      } else if (score > best[k]) {
        best[k] = score;
        who[k] = e;
      }
    }
  }

  for (int k = 0; k < K; ++k) chosen[k * tokens + token] = who[k];
}
