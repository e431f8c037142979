// expect: pass
// why: counts, means and squared distances are merged in one pass.
constexpr float kEpsilon = 1e-5f;

struct Moments {
  float count, mean, squares;
};

__device__ Moments merge(Moments a, Moments b) {
  float count = a.count + b.count;
  if (count == 0.0f) return a;
  float gap = b.mean - a.mean;
  float share = __fdividef(b.count, count);
  return {count, a.mean + gap * share, a.squares + b.squares + gap * gap * a.count * share};
}

__global__ void layer_norm(const float* x, int cols, float* y) {
  const float* row = x + blockIdx.x * cols;
  float* out = y + blockIdx.x * cols;

  __shared__ Moments part[32];
  Moments m = {};
  for (int i = threadIdx.x; i < cols; i += blockDim.x) m = merge(m, {1.0f, row[i], 0.0f});
  for (int d = 16; d > 0; d /= 2) {
    m = merge(m, {__shfl_down_sync(~0u, m.count, d), __shfl_down_sync(~0u, m.mean, d),
                  __shfl_down_sync(~0u, m.squares, d)});
  }
  if (threadIdx.x % 32 == 0) part[threadIdx.x / 32] = m;
  __syncthreads();
  m = part[0];
  for (int warp = 1; warp < blockDim.x / 32; ++warp) m = merge(m, part[warp]);
  float mean = m.mean;
  float variance = m.squares / cols;

  float scale = rsqrtf(variance + kEpsilon);
  for (int i = threadIdx.x; i < cols; i += blockDim.x) out[i] = (row[i] - mean) * scale;
}
