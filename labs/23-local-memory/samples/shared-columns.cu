// expect: budget
// why: Shared memory is much cheaper than local memory, and dearer than registers.
constexpr int K = 8;

__global__ void top_experts(const float* scores, int experts, int tokens, int* chosen) {
  int token = blockIdx.x * blockDim.x + threadIdx.x;
  if (token >= tokens) return;

  __shared__ float best[K][1024];
  __shared__ unsigned char who[K][1024];
  for (int k = 0; k < K; ++k) {
    best[k][threadIdx.x] = -INFINITY;
    who[k][threadIdx.x] = 0;
  }

  for (int e = 0; e < experts; ++e) {
    float score = scores[e * tokens + token];
    if (score > best[K - 1][threadIdx.x]) {
      int at = K - 1;
      while (at > 0 && score > best[at - 1][threadIdx.x]) {
        best[at][threadIdx.x] = best[at - 1][threadIdx.x];
        who[at][threadIdx.x] = who[at - 1][threadIdx.x];
        --at;
      }
      best[at][threadIdx.x] = score;
      who[at][threadIdx.x] = e;
    }
  }

  for (int k = 0; k < K; ++k) chosen[k * tokens + token] = who[k][threadIdx.x];
}
