// Kernels from machine learning: layer norm, embeddings, k-means and half precision.
#include <cuda_fp16.h>

#include "../harness.cuh"

constexpr int BLOCK = 256;
constexpr float EPSILON = 1e-5f;

__device__ float warp_sum(float value) {
  for (int mask = 16; mask > 0; mask >>= 1) value += __shfl_xor_sync(0xffffffff, value, mask);
  return value;
}

__device__ float block_sum(float value) {
  __shared__ float sums[BLOCK / 32];
  value = warp_sum(value);
  if (threadIdx.x % 32 == 0) sums[threadIdx.x / 32] = value;
  __syncthreads();
  float total = 0;
  for (int warp = 0; warp < BLOCK / 32; warp++) total += sums[warp];
  __syncthreads();
  return total;
}

__global__ void layer_norm__thread_per_token(float* out, const float* in, const float* gain,
                                             const float* bias, int channels) {
  size_t token = blockIdx.x * blockDim.x + threadIdx.x;
  in += token * channels;
  out += token * channels;
  float mean = 0;
  for (int c = 0; c < channels; c++) mean += in[c];
  mean /= channels;
  float squares = 0;
  for (int c = 0; c < channels; c++) squares += (in[c] - mean) * (in[c] - mean);
  float scale = rsqrtf(squares / channels + EPSILON);
  for (int c = 0; c < channels; c++) out[c] = (in[c] - mean) * scale * gain[c] + bias[c];
}

__global__ void layer_norm__block_per_token(float* __restrict__ out, const float* __restrict__ in,
                                            const float* __restrict__ gain,
                                            const float* __restrict__ bias, int channels) {
  size_t token = blockIdx.x;
  in += token * channels;
  out += token * channels;
  float sum = 0;
  for (int c = threadIdx.x; c < channels; c += BLOCK) sum += in[c];
  float mean = block_sum(sum) / channels;
  float squares = 0;
  for (int c = threadIdx.x; c < channels; c += BLOCK) squares += (in[c] - mean) * (in[c] - mean);
  float scale = rsqrtf(block_sum(squares) / channels + EPSILON);
  for (int c = threadIdx.x; c < channels; c += BLOCK) {
    out[c] = (in[c] - mean) * scale * gain[c] + bias[c];
  }
}

void layer_norms() {
  constexpr int TOKENS = 20480;
  constexpr int CHANNELS = 768;
  auto in = random_floats(TOKENS * CHANNELS);
  auto gain = random_floats(CHANNELS);
  auto bias = random_floats(CHANNELS);
  DeviceArray<float> out(TOKENS * CHANNELS);
  LAUNCH(layer_norm__thread_per_token, TOKENS / 64, 64, out, in, gain, bias, CHANNELS);
  LAUNCH(layer_norm__block_per_token, TOKENS, BLOCK, out, in, gain, bias, CHANNELS);
}

__global__ void embed__thread_per_token(float* out, const float* table, const int* ids, int width) {
  int token = blockIdx.x * blockDim.x + threadIdx.x;
  const float* row = table + ids[token] * width;
  for (int c = 0; c < width; c++) out[token * width + c] = row[c];
}

__global__ void embed__thread_per_value(float* out, const float* table, const int* ids, int width) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  out[i] = table[ids[i / width] * width + i % width];
}

__global__ void embed__warp_float4(float4* out, const float4* table, const int* ids, int width) {
  int token = blockIdx.x * blockDim.y + threadIdx.y;
  const float4* row = table + ids[token] * width;
  for (int c = threadIdx.x; c < width; c += 32) out[token * width + c] = row[c];
}

void embeddings() {
  constexpr int WORDS = 50000;
  constexpr int TOKENS = 49152;
  constexpr int WIDTH = 384;
  auto table = random_floats(WORDS * WIDTH);
  auto ids = random_ints(TOKENS, WORDS);
  DeviceArray<float> out(TOKENS * WIDTH);
  LAUNCH(embed__thread_per_token, TOKENS / 128, 128, out, table, ids, WIDTH);
  LAUNCH(embed__thread_per_value, TOKENS * WIDTH / 512, 512, out, table, ids, WIDTH);
  LAUNCH(embed__warp_float4, TOKENS / 4, dim3(32, 4), out.as<float4>(), table.as<float4>(), ids,
         WIDTH / 4);
}

constexpr int DIMENSIONS = 16;
constexpr int CLUSTERS = 48;

__global__ void nearest_centre__plain(int* labels, const float* points, const float* centres,
                                      int dimensions, int clusters) {
  int p = blockIdx.x * blockDim.x + threadIdx.x;
  float least = INFINITY;
  int nearest = 0;
  for (int c = 0; c < clusters; c++) {
    float distance = 0;
    for (int d = 0; d < dimensions; d++) {
      float gap = points[p * dimensions + d] - centres[c * dimensions + d];
      distance += gap * gap;
    }
    if (distance < least) {
      least = distance;
      nearest = c;
    }
  }
  labels[p] = nearest;
}

__global__ void nearest_centre__cached(int* labels, const float* points, const float* centres) {
  __shared__ float cached[CLUSTERS * DIMENSIONS];
  for (int i = threadIdx.x; i < CLUSTERS * DIMENSIONS; i += blockDim.x) cached[i] = centres[i];
  __syncthreads();
  int p = blockIdx.x * blockDim.x + threadIdx.x;
  float point[DIMENSIONS];
  for (int d = 0; d < DIMENSIONS; d++) point[d] = points[p * DIMENSIONS + d];
  float least = INFINITY;
  int nearest = 0;
  for (int c = 0; c < CLUSTERS; c++) {
    float distance = 0;
    for (int d = 0; d < DIMENSIONS; d++) {
      float gap = point[d] - cached[c * DIMENSIONS + d];
      distance += gap * gap;
    }
    if (distance < least) {
      least = distance;
      nearest = c;
    }
  }
  labels[p] = nearest;
}

__global__ void cluster_sums__global(float* sums, const float* points, const int* labels, int n) {
  int p = blockIdx.x * blockDim.x + threadIdx.x;
  if (p >= n) return;
  int label = labels[p];
  for (int d = 0; d < DIMENSIONS; d++) {
    atomicAdd(&sums[label * DIMENSIONS + d], points[p * DIMENSIONS + d]);
  }
}

__global__ void cluster_sums__shared(float* sums, const float* points, const int* labels, int n) {
  __shared__ float own[CLUSTERS * DIMENSIONS];
  for (int i = threadIdx.x; i < CLUSTERS * DIMENSIONS; i += blockDim.x) own[i] = 0;
  __syncthreads();
  int threads = gridDim.x * blockDim.x;
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n * DIMENSIONS; i += threads) {
    atomicAdd(&own[labels[i / DIMENSIONS] * DIMENSIONS + i % DIMENSIONS], points[i]);
  }
  __syncthreads();
  for (int i = threadIdx.x; i < CLUSTERS * DIMENSIONS; i += blockDim.x) atomicAdd(&sums[i], own[i]);
}

void k_means() {
  constexpr int POINTS = 1 << 20;
  auto points = random_floats(POINTS * DIMENSIONS);
  auto centres = random_floats(CLUSTERS * DIMENSIONS);
  DeviceArray<int> nearest(POINTS);
  LAUNCH(nearest_centre__plain, POINTS / BLOCK, BLOCK, nearest, points, centres, DIMENSIONS,
         CLUSTERS);
  LAUNCH(nearest_centre__cached, POINTS / BLOCK, BLOCK, nearest, points, centres);

  auto labels = random_ints(POINTS, CLUSTERS);
  DeviceArray<float> sums(CLUSTERS * DIMENSIONS);
  LAUNCH(cluster_sums__global, POINTS / BLOCK, BLOCK, sums, points, labels, POINTS);
  sums.clear();
  LAUNCH(cluster_sums__shared, 528, BLOCK, sums, points, labels, POINTS);
}

__global__ void residual_relu__half(half* out, const half* in, const half* skip, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) out[i] = __hmax(__hadd(in[i], skip[i]), __float2half(0));
}

__global__ void residual_relu__half2(half2* out, const half2* in, const half2* skip, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) out[i] = __hmax2(__hadd2(in[i], skip[i]), __float2half2_rn(0));
}

void halves() {
  constexpr int VALUES = 1 << 24;
  // The bits of a half of either sign, from 0.5 up to 1 in size.
  auto bits = [](int) { return (random_bits() >> 16 & 0x83ff) | 0x3800; };
  DeviceArray<unsigned short> in(VALUES, bits);
  DeviceArray<unsigned short> skip(VALUES, bits);
  DeviceArray<half> out(VALUES);
  LAUNCH(residual_relu__half, VALUES / 128, 128, out, in.as<half>(), skip.as<half>(), VALUES);
  LAUNCH(residual_relu__half2, VALUES / 2 / 512, 512, out.as<half2>(), in.as<half2>(),
         skip.as<half2>(), VALUES / 2);
}

int main() {
  layer_norms();
  embeddings();
  k_means();
  halves();
}
