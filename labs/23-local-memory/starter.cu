// For each token, choose the 8 experts with the highest scores. Expert e's score for token t is
// scores[e * tokens + t]. Set chosen[k * tokens + t] to the number of the expert in place k, where
// place 0 is the best. Of two equal scores, the expert with the lower number comes first.
//
// The launch is one-dimensional, with 1 to 1024 threads a block and just enough blocks to cover the
// tokens. tokens >= 1, and there are 8 to 128 experts. A score is any finite number. chosen starts
// as garbage.
// Speed: it is timed with 64 experts, about 65,000 tokens, random scores and blocks of 256 threads.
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
      int at = K - 1;
      while (at > 0 && score > best[at - 1]) {
        best[at] = best[at - 1];
        who[at] = who[at - 1];
        --at;
      }
      best[at] = score;
      who[at] = e;
    }
  }

  for (int k = 0; k < K; ++k) chosen[k * tokens + token] = who[k];
}
