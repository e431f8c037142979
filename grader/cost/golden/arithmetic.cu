// Kernels that compute much for each byte: n-body, divergent loops, double precision,
// transcendentals, integer division and local arrays.
#include "harness.cuh"

constexpr int N = 1 << 24;
constexpr int BLOCK = 256;

// A body's w is its mass.
__device__ void attract(float4 body, float4 other, float3& acceleration) {
  float dx = other.x - body.x;
  float dy = other.y - body.y;
  float dz = other.z - body.z;
  float inverse = rsqrtf(dx * dx + dy * dy + dz * dz + 1e-4f);
  float pull = other.w * inverse * inverse * inverse;
  acceleration.x += pull * dx;
  acceleration.y += pull * dy;
  acceleration.z += pull * dz;
}

__global__ void nbody__global(const float4* bodies, float3* accelerations, int n) {
  int i = blockIdx.x * BLOCK + threadIdx.x;
  float4 body = bodies[i];
  float3 acceleration = {0, 0, 0};
  for (int j = 0; j < n; ++j) attract(body, bodies[j], acceleration);
  accelerations[i] = acceleration;
}

__global__ void nbody__tiled(const float4* bodies, float3* accelerations, int n) {
  __shared__ float4 tile[BLOCK];
  int i = blockIdx.x * BLOCK + threadIdx.x;
  float4 body = bodies[i];
  float3 acceleration = {0, 0, 0};
  for (int start = 0; start < n; start += BLOCK) {
    tile[threadIdx.x] = bodies[start + threadIdx.x];
    __syncthreads();
    for (int j = 0; j < BLOCK; ++j) attract(body, tile[j], acceleration);
    __syncthreads();
  }
  accelerations[i] = acceleration;
}

void bodies() {
  constexpr int COUNT = 16384;
  auto in = random_floats(4 * COUNT, 0, 1);
  DeviceArray<float3> out(COUNT);
  LAUNCH(nbody__global, COUNT / BLOCK, BLOCK, in.as<float4>(), out, COUNT);
  LAUNCH(nbody__tiled, COUNT / BLOCK, BLOCK, in.as<float4>(), out, COUNT);
}

// Element i goes through one of four maps, chosen by i % 4.
__device__ float iterate(float x, int i, int steps) {
  switch (i % 4) {
    case 0:
      for (int s = 0; s < steps; ++s) x = 3.7f * x * (1 - x);
      break;
    case 1:
      for (int s = 0; s < steps; ++s) x = x * x - 1.4f;
      break;
    case 2:
      for (int s = 0; s < steps; ++s) x = 1 - 1.9f * fabsf(x);
      break;
    default:
      for (int s = 0; s < steps; ++s) x = x * (2.5f - x * x);
  }
  return x;
}

__global__ void maps__divergent(const float* in, float* out, int steps) {
  int i = blockIdx.x * BLOCK + threadIdx.x;
  out[i] = iterate(in[i], i, steps);
}

// A block's elements are dealt out so that each warp has only one map.
__global__ void maps__uniform(const float* in, float* out, int steps) {
  constexpr int QUARTER = BLOCK / 4;
  int i = blockIdx.x * BLOCK + threadIdx.x % QUARTER * 4 + threadIdx.x / QUARTER;
  out[i] = iterate(in[i], i, steps);
}

// Newton's method for the cube root.
template <typename Real>
__device__ Real cube_root(Real x) {
  Real root = 1;
  for (int step = 0; step < 12; ++step) root = (2 * root + x / (root * root)) * Real(1.0 / 3);
  return root;
}

__global__ void cube_root__float(const float* in, float* out, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) out[i] = cube_root<float>(in[i]);
}

__global__ void cube_root__double(const float* in, float* out, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) out[i] = cube_root<double>(in[i]);
}

constexpr int HARMONICS = 8;

__global__ void waves__library(const float* in, float* out, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;
  float t = in[i];
  float sum = 0;
  for (int k = 1; k <= HARMONICS; ++k) sum += expf(-0.3f * k * t) * sinf(k * t);
  out[i] = sum;
}

__global__ void waves__intrinsics(const float* in, float* out, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;
  float t = in[i];
  float sum = 0;
  for (int k = 1; k <= HARMONICS; ++k) sum += __expf(-0.3f * k * t) * __sinf(k * t);
  out[i] = sum;
}

void functions() {
  auto in = random_floats(N, 0.01f, 1);
  DeviceArray<float> out(N);
  LAUNCH(maps__divergent, N / BLOCK, BLOCK, in, out, 100);
  LAUNCH(maps__uniform, N / BLOCK, BLOCK, in, out, 100);
  LAUNCH(cube_root__float, N / BLOCK, BLOCK, in, out, N);
  LAUNCH(cube_root__double, N / BLOCK, BLOCK, in, out, N);
  LAUNCH(waves__library, N / BLOCK, BLOCK, in, out, N);
  LAUNCH(waves__intrinsics, N / BLOCK, BLOCK, in, out, N);
}

__device__ int digit_sum(int value, int base) {
  int sum = 0;
  for (; value > 0; value /= base) sum += value % base;
  return sum;
}

__global__ void digit_sum__variable_base(const int* in, int* out, int n, int base) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) out[i] = digit_sum(in[i], base);
}

__global__ void digit_sum__constant_base(const int* in, int* out, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) out[i] = digit_sum(in[i], 10);
}

// Thread i finds how often the commonest hexadecimal digit occurs in column i of in, which has
// WORDS rows of n numbers.
constexpr int WORDS = 8;

__global__ void commonest_digit__local_array(const unsigned* in, int* out, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;
  int counts[16] = {};
  for (int row = 0; row < WORDS; ++row) {
    unsigned word = in[row * n + i];
    for (int shift = 0; shift < 32; shift += 4) ++counts[word >> shift & 15];
  }
  int most = 0;
  for (int digit = 0; digit < 16; ++digit) most = max(most, counts[digit]);
  out[i] = most;
}

__global__ void commonest_digit__shared_array(const unsigned* in, int* out, int n) {
  __shared__ int counts[16][BLOCK];
  int t = threadIdx.x;
  int i = blockIdx.x * blockDim.x + t;
  if (i >= n) return;
  for (int digit = 0; digit < 16; ++digit) counts[digit][t] = 0;
  for (int row = 0; row < WORDS; ++row) {
    unsigned word = in[row * n + i];
    for (int shift = 0; shift < 32; shift += 4) ++counts[word >> shift & 15][t];
  }
  int most = 0;
  for (int digit = 0; digit < 16; ++digit) most = max(most, counts[digit][t]);
  out[i] = most;
}

void digits() {
  constexpr int COLUMNS = N / WORDS;
  auto in = random_ints(N, 0x7fffffff);
  DeviceArray<int> out(N);
  LAUNCH(digit_sum__variable_base, N / BLOCK, BLOCK, in, out, N, 10);
  LAUNCH(digit_sum__constant_base, N / BLOCK, BLOCK, in, out, N);
  LAUNCH(commonest_digit__local_array, COLUMNS / BLOCK, BLOCK, in.as<unsigned>(), out, COLUMNS);
  LAUNCH(commonest_digit__shared_array, COLUMNS / BLOCK, BLOCK, in.as<unsigned>(), out, COLUMNS);
}

int main() {
  bodies();
  functions();
  digits();
}
