// expect: pass
// The grid is as large as the GPU, however short the row.
constexpr int kThreads = 1024;

struct Best {
  float value;
  int index;
};

__device__ Best better(Best a, Best b) {
  if (a.value == b.value) return a.index < b.index ? a : b;
  return a.value > b.value ? a : b;
}

// The best that any lane of this warp offers.
__device__ Best warp_best(Best best) {
  for (int distance = 16; distance > 0; distance /= 2) {
    float value = __shfl_xor_sync(0xffffffff, best.value, distance);
    int index = __shfl_xor_sync(0xffffffff, best.index, distance);
    best = better(best, {value, index});
  }
  return best;
}

// Gives thread 0 the best that any thread of this block offers. All kThreads must call it.
__device__ Best block_best(Best best) {
  __shared__ Best warps[kThreads / 32];
  int t = threadIdx.x;
  best = warp_best(best);
  if (t % 32 == 0) warps[t / 32] = best;
  __syncthreads();
  if (t < 32) best = warp_best(warps[t]);
  return best;
}

__global__ void search(const float* in, int n, int* winners) {
  Best best = {in[0], 0};
  for (int i = blockIdx.x * kThreads + threadIdx.x; i < n; i += gridDim.x * kThreads) {
    if (in[i] > best.value) best = {in[i], i};
  }
  best = block_best(best);
  if (threadIdx.x == 0) winners[blockIdx.x] = best.index;
}

__global__ void choose(const float* in, const int* winners, int count, int* out) {
  int index = threadIdx.x < count ? winners[threadIdx.x] : 0;
  Best best = block_best({in[index], index});
  if (threadIdx.x == 0) *out = best.index;
}

void argmax(const float* in, int n, int* scratch, int* out) {
  // An H100 has 132 multiprocessors, and each holds two of these blocks.
  int blocks = 264;
  search<<<blocks, kThreads>>>(in, n, scratch);
  choose<<<1, kThreads>>>(in, scratch, blocks, out);
}
