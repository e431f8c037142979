// expect: wrong-result
// why: One int holds the score and the expert, at the cost of the score's last seven bits.
constexpr int K = 8;

__global__ void top_experts(const float* scores, int experts, int tokens, int* chosen) {
  int token = blockIdx.x * blockDim.x + threadIdx.x;
  if (token >= tokens) return;

  int best[K];
  for (int k = 0; k < K; ++k) best[k] = INT_MIN;

  for (int e = 0; e < experts; ++e) {
    int bits = __float_as_int(scores[e * tokens + token]);
    int key = ((bits < 0 ? bits ^ INT_MAX : bits) & ~127) | (127 - e);
    for (int k = 0; k < K; ++k) {
      int smaller = min(best[k], key);
      best[k] = max(best[k], key);
      key = smaller;
    }
  }

  for (int k = 0; k < K; ++k) chosen[k * tokens + token] = 127 - (best[k] & 127);
}
