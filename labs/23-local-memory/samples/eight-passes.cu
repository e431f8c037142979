// expect: budget
// why: It has no array, but reads every score eight times.
constexpr int K = 8;

__global__ void top_experts(const float* scores, int experts, int tokens, int* chosen) {
  int token = blockIdx.x * blockDim.x + threadIdx.x;
  if (token >= tokens) return;

  float last = INFINITY;
  int last_who = -1;
  for (int k = 0; k < K; ++k) {
    float best = -INFINITY;
    int who = 0;
    for (int e = 0; e < experts; ++e) {
      float score = scores[e * tokens + token];
      if (score > best && (score < last || (score == last && e > last_who))) {
        best = score;
        who = e;
      }
    }
    chosen[k * tokens + token] = who;
    last = best;
    last_who = who;
  }
}
