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
    // Every place is visited, from the last: it takes the entry above it, takes the new one, or
    // stays as it is. Unrolled, each index is a constant, so both arrays can live in registers.
#pragma unroll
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
