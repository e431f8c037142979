// expect: budget
// The host works out the peaks beforehand, so that one launch can take all of the turns.
#include <algorithm>
#include <vector>

constexpr int kThreads = 512;
constexpr int kMargin = 40;
constexpr int kPart = kThreads - 2 * kMargin;

__global__ void all_turns(const float* gain, const float* x, int n, int turns, const float* peaks,
                          float* result) {
  __shared__ float tile[kThreads];
  int k = threadIdx.x, i = blockIdx.x * kPart - kMargin + k;
  bool inside = i >= 0 && i < n;
  float value = inside ? x[i] : 0.0f, factor = inside ? gain[i] : 0.0f;
  for (int t = 0; t < turns; ++t) {
    tile[k] = value;
    __syncthreads();
    float around = tile[max(k - 1, 0)] + tile[min(k + 1, kThreads - 1)];
    if (inside) value = (factor * value + around) / peaks[t];
    __syncthreads();
  }
  if (inside && k >= kMargin && k < kMargin + kPart) result[i] = value;
}

void iterate(const float* gain, float* x, int n, int turns, float* scratch, float* peaks) {
  std::vector<float> gains(n), now(n + 2), next(n + 2), tops(turns);
  cudaMemcpy(gains.data(), gain, n * sizeof(float), cudaMemcpyDeviceToHost);
  cudaMemcpy(&now[1], x, n * sizeof(float), cudaMemcpyDeviceToHost);
  for (float& top : tops) {
    for (int i = 1; i <= n; ++i) next[i] = now[i - 1] + gains[i - 1] * now[i] + now[i + 1];
    top = *std::max_element(next.begin(), next.end());
    for (int i = 1; i <= n; ++i) now[i] = next[i] / top;
  }
  cudaMemcpy(peaks, tops.data(), turns * sizeof(float), cudaMemcpyHostToDevice);
  all_turns<<<n / kPart + 1, kThreads>>>(gain, x, n, turns, peaks, scratch);
  cudaMemcpy(x, scratch, n * sizeof(float), cudaMemcpyDeviceToDevice);
}
