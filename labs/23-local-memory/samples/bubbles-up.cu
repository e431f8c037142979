// expect: pass
// why: The new score takes the last place, and is swapped upwards past each lower one.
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
    if (score > best[K - 1]) {
      best[K - 1] = score;
      who[K - 1] = e;
    }
#pragma unroll
    for (int k = K - 1; k > 0; --k) {
      if (best[k] > best[k - 1]) {
        float b = best[k];
        best[k] = best[k - 1];
        best[k - 1] = b;
        int w = who[k];
        who[k] = who[k - 1];
        who[k - 1] = w;
      }
    }
  }

  for (int k = 0; k < K; ++k) chosen[k * tokens + token] = who[k];
}
