// expect: pass
// why: Each place is chosen by conditional expressions, with no branch.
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
#pragma unroll
    for (int k = K - 1; k >= 0; --k) {
      bool above = k > 0 && score > best[k - 1];
      bool here = score > best[k];
      who[k] = above ? who[k - 1] : here ? e : who[k];
      best[k] = above ? best[k - 1] : here ? score : best[k];
    }
  }

  for (int k = 0; k < K; ++k) chosen[k * tokens + token] = who[k];
}
