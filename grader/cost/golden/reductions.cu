// Kernels whose threads combine their values: sums, histograms, scans and softmax.
#include "harness.cuh"

constexpr int N = 1 << 24;
constexpr int BLOCK = 256;
constexpr unsigned ALL_LANES = 0xffffffff;

__device__ float warp_sum(float value) {
  for (int step = 16; step > 0; step /= 2) value += __shfl_xor_sync(ALL_LANES, value, step);
  return value;
}

__device__ float warp_max(float value) {
  for (int step = 16; step > 0; step /= 2) {
    value = fmaxf(value, __shfl_xor_sync(ALL_LANES, value, step));
  }
  return value;
}

__global__ void sum__atomic(const float* in, float* total, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) atomicAdd(total, in[i]);
}

__global__ void sum__divergent(const float* in, float* total, int n) {
  __shared__ float partial[BLOCK];
  unsigned t = threadIdx.x;
  int i = blockIdx.x * blockDim.x + t;
  partial[t] = i < n ? in[i] : 0;
  __syncthreads();
  for (unsigned step = 1; step < blockDim.x; step *= 2) {
    if (t % (2 * step) == 0) partial[t] += partial[t + step];
    __syncthreads();
  }
  if (t == 0) atomicAdd(total, partial[0]);
}

__global__ void sum__strided(const float* in, float* total, int n) {
  __shared__ float partial[BLOCK];
  unsigned t = threadIdx.x;
  int i = blockIdx.x * blockDim.x + t;
  partial[t] = i < n ? in[i] : 0;
  __syncthreads();
  for (unsigned step = 1; step < blockDim.x; step *= 2) {
    unsigned left = 2 * step * t;
    if (left < blockDim.x) partial[left] += partial[left + step];
    __syncthreads();
  }
  if (t == 0) atomicAdd(total, partial[0]);
}

__global__ void sum__sequential(const float* in, float* total, int n) {
  __shared__ float partial[BLOCK];
  unsigned t = threadIdx.x;
  int i = blockIdx.x * blockDim.x + t;
  partial[t] = i < n ? in[i] : 0;
  __syncthreads();
  for (unsigned step = blockDim.x / 2; step > 0; step /= 2) {
    if (t < step) partial[t] += partial[t + step];
    __syncthreads();
  }
  if (t == 0) atomicAdd(total, partial[0]);
}

__global__ void sum__shuffle(const float* in, float* total, int n) {
  __shared__ float partial[BLOCK / 32];
  float sum = 0;
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x) {
    sum += in[i];
  }
  sum = warp_sum(sum);
  if (threadIdx.x % 32 == 0) partial[threadIdx.x / 32] = sum;
  __syncthreads();
  if (threadIdx.x < 32) {
    sum = warp_sum(threadIdx.x < BLOCK / 32 ? partial[threadIdx.x] : 0);
    if (threadIdx.x == 0) atomicAdd(total, sum);
  }
}

void sums() {
  auto in = random_floats(N);
  DeviceArray<float> totals(5);
  LAUNCH(sum__atomic, N / BLOCK, BLOCK, in, totals + 0, N);
  LAUNCH(sum__divergent, N / BLOCK, BLOCK, in, totals + 1, N);
  LAUNCH(sum__strided, N / BLOCK, BLOCK, in, totals + 2, N);
  LAUNCH(sum__sequential, N / BLOCK, BLOCK, in, totals + 3, N);
  LAUNCH(sum__shuffle, 1024, BLOCK, in, totals + 4, N);
}

// A histogram of BINS bins counts the keys by their lowest bits.
template <int BINS>
__device__ void count_in_global(const int* keys, unsigned* bins, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) atomicAdd(&bins[keys[i] & (BINS - 1)], 1);
}

template <int BINS>
__device__ void count_in_shared(const int* keys, unsigned* bins, int n) {
  __shared__ unsigned counts[BINS];
  for (int bin = threadIdx.x; bin < BINS; bin += blockDim.x) counts[bin] = 0;
  __syncthreads();
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x) {
    atomicAdd(&counts[keys[i] & (BINS - 1)], 1);
  }
  __syncthreads();
  for (int bin = threadIdx.x; bin < BINS; bin += blockDim.x) atomicAdd(&bins[bin], counts[bin]);
}

__global__ void histogram8__global(const int* keys, unsigned* bins, int n) {
  count_in_global<8>(keys, bins, n);
}

__global__ void histogram8__shared(const int* keys, unsigned* bins, int n) {
  count_in_shared<8>(keys, bins, n);
}

__global__ void histogram1024__global(const int* keys, unsigned* bins, int n) {
  count_in_global<1024>(keys, bins, n);
}

__global__ void histogram1024__shared(const int* keys, unsigned* bins, int n) {
  count_in_shared<1024>(keys, bins, n);
}

__global__ void histogram262144__global(const int* keys, unsigned* bins, int n) {
  count_in_global<262144>(keys, bins, n);
}

void histograms() {
  auto keys = random_ints(N, 1 << 20);
  DeviceArray<unsigned> bins(262144);
  LAUNCH(histogram8__global, N / BLOCK, BLOCK, keys, bins, N);
  bins.clear();
  LAUNCH(histogram8__shared, 1024, BLOCK, keys, bins, N);
  bins.clear();
  LAUNCH(histogram1024__global, N / BLOCK, BLOCK, keys, bins, N);
  bins.clear();
  LAUNCH(histogram1024__shared, 1024, BLOCK, keys, bins, N);
  bins.clear();
  LAUNCH(histogram262144__global, N / BLOCK, BLOCK, keys, bins, N);
}

// Each block makes the inclusive scan of one segment.
constexpr int SEGMENT = 1024;

__global__ void scan__hillis_steele(const int* in, int* out) {
  __shared__ int sums[SEGMENT];
  int t = threadIdx.x;
  int i = blockIdx.x * SEGMENT + t;
  sums[t] = in[i];
  __syncthreads();
  for (int step = 1; step < SEGMENT; step *= 2) {
    int earlier = t >= step ? sums[t - step] : 0;
    __syncthreads();
    sums[t] += earlier;
    __syncthreads();
  }
  out[i] = sums[t];
}

// Blocks have one thread for every two elements.
__global__ void scan__brent_kung(const int* in, int* out) {
  __shared__ int sums[SEGMENT];
  int t = threadIdx.x;
  int i = blockIdx.x * SEGMENT + t;
  sums[t] = in[i];
  sums[t + SEGMENT / 2] = in[i + SEGMENT / 2];
  for (int step = 1; step < SEGMENT; step *= 2) {
    __syncthreads();
    int right = 2 * step * (t + 1) - 1;
    if (right < SEGMENT) sums[right] += sums[right - step];
  }
  for (int step = SEGMENT / 4; step > 0; step /= 2) {
    __syncthreads();
    int left = 2 * step * (t + 1) - 1;
    if (left + step < SEGMENT) sums[left + step] += sums[left];
  }
  __syncthreads();
  out[i] = sums[t];
  out[i + SEGMENT / 2] = sums[t + SEGMENT / 2];
}

__device__ int warp_scan(int value) {
  int lane = threadIdx.x % 32;
  for (int step = 1; step < 32; step *= 2) {
    int earlier = __shfl_up_sync(ALL_LANES, value, step);
    if (lane >= step) value += earlier;
  }
  return value;
}

__global__ void scan__shuffle(const int* in, int* out) {
  __shared__ int totals[SEGMENT / 32];
  int i = blockIdx.x * SEGMENT + threadIdx.x;
  int warp = threadIdx.x / 32;
  int sum = warp_scan(in[i]);
  if (threadIdx.x % 32 == 31) totals[warp] = sum;
  __syncthreads();
  if (warp == 0) totals[threadIdx.x] = warp_scan(totals[threadIdx.x]);
  __syncthreads();
  out[i] = warp > 0 ? sum + totals[warp - 1] : sum;
}

void scans() {
  auto in = random_ints(N, 100);
  DeviceArray<int> out(N);
  LAUNCH(scan__hillis_steele, N / SEGMENT, SEGMENT, in, out);
  LAUNCH(scan__brent_kung, N / SEGMENT, SEGMENT / 2, in, out);
  LAUNCH(scan__shuffle, N / SEGMENT, SEGMENT, in, out);
}

__global__ void softmax__thread_per_row(const float* in, float* out, int rows, int cols) {
  int row = blockIdx.x * blockDim.x + threadIdx.x;
  if (row >= rows) return;
  const float* x = in + row * cols;
  float largest = -INFINITY;
  for (int c = 0; c < cols; ++c) largest = fmaxf(largest, x[c]);
  float sum = 0;
  for (int c = 0; c < cols; ++c) sum += expf(x[c] - largest);
  for (int c = 0; c < cols; ++c) out[row * cols + c] = expf(x[c] - largest) / sum;
}

__global__ void softmax__warp_per_row(const float* in, float* out, int rows, int cols) {
  int row = (blockIdx.x * blockDim.x + threadIdx.x) / 32;
  int lane = threadIdx.x % 32;
  if (row >= rows) return;
  const float* x = in + row * cols;
  float largest = -INFINITY;
  for (int c = lane; c < cols; c += 32) largest = fmaxf(largest, x[c]);
  largest = warp_max(largest);
  float sum = 0;
  for (int c = lane; c < cols; c += 32) sum += expf(x[c] - largest);
  sum = warp_sum(sum);
  for (int c = lane; c < cols; c += 32) out[row * cols + c] = expf(x[c] - largest) / sum;
}

void softmaxes() {
  constexpr int ROWS = 16384;
  constexpr int COLS = 1000;
  auto in = random_floats(ROWS * COLS, -5, 5);
  DeviceArray<float> out(ROWS * COLS);
  LAUNCH(softmax__thread_per_row, ROWS / 128, 128, in, out, ROWS, COLS);
  LAUNCH(softmax__warp_per_row, ROWS * 32 / BLOCK, BLOCK, in, out, ROWS, COLS);
}

int main() {
  sums();
  histograms();
  scans();
  softmaxes();
}
