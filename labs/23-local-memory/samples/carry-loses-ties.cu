// expect: wrong-result
// why: An entry that was pushed down does not push down its equal, so the two change order.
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
    float held = score;
    int holder = e;
#pragma unroll
    for (int k = 0; k < K; ++k) {
      if (held > best[k]) {
        float b = best[k];
        best[k] = held;
        held = b;
        int w = who[k];
        who[k] = holder;
        holder = w;
      }
    }
  }

  for (int k = 0; k < K; ++k) chosen[k * tokens + token] = who[k];
}
