// Kernels that read each element's neighbours in an n by n image. n is a multiple of 32.
#include "harness.cuh"

constexpr int SIDE = 4096;

// One Jacobi step. The border of out is left as it is.
__device__ void relax(const float* in, float* out, int n, int x, int y) {
  if (x == 0 || y == 0 || x == n - 1 || y == n - 1) return;
  int i = y * n + x;
  out[i] = 0.25f * (in[i - 1] + in[i + 1] + in[i - n] + in[i + n]);
}

__global__ void jacobi__rows(const float* in, float* out, int n) {
  int x = blockIdx.x * blockDim.x + threadIdx.x;
  int y = blockIdx.y * blockDim.y + threadIdx.y;
  relax(in, out, n, x, y);
}

__global__ void jacobi__columns(const float* in, float* out, int n) {
  int y = blockIdx.x * blockDim.x + threadIdx.x;
  int x = blockIdx.y * blockDim.y + threadIdx.y;
  relax(in, out, n, x, y);
}

constexpr int RADIUS = 3;
constexpr int WIDTH = 2 * RADIUS + 1;
constexpr int TILE = 16;

__constant__ float constant_weights[WIDTH * WIDTH];

__device__ float pixel_or_zero(const float* in, int n, int x, int y) {
  return x >= 0 && x < n && y >= 0 && y < n ? in[y * n + x] : 0;
}

__global__ void convolve__global(const float* in, const float* weights, float* out, int n) {
  int x = blockIdx.x * TILE + threadIdx.x;
  int y = blockIdx.y * TILE + threadIdx.y;
  float sum = 0;
  for (int dy = 0; dy < WIDTH; ++dy) {
    for (int dx = 0; dx < WIDTH; ++dx) {
      sum += weights[dy * WIDTH + dx] * pixel_or_zero(in, n, x + dx - RADIUS, y + dy - RADIUS);
    }
  }
  out[y * n + x] = sum;
}

__global__ void convolve__constant(const float* in, float* out, int n) {
  int x = blockIdx.x * TILE + threadIdx.x;
  int y = blockIdx.y * TILE + threadIdx.y;
  float sum = 0;
  for (int dy = 0; dy < WIDTH; ++dy) {
    for (int dx = 0; dx < WIDTH; ++dx) {
      float pixel = pixel_or_zero(in, n, x + dx - RADIUS, y + dy - RADIUS);
      sum += constant_weights[dy * WIDTH + dx] * pixel;
    }
  }
  out[y * n + x] = sum;
}

__global__ void convolve__tiled(const float* in, float* out, int n) {
  constexpr int SPAN = TILE + 2 * RADIUS;
  __shared__ float tile[SPAN][SPAN];
  int left = blockIdx.x * TILE;
  int top = blockIdx.y * TILE;
  for (int y = threadIdx.y; y < SPAN; y += TILE) {
    for (int x = threadIdx.x; x < SPAN; x += TILE) {
      tile[y][x] = pixel_or_zero(in, n, left + x - RADIUS, top + y - RADIUS);
    }
  }
  __syncthreads();
  float sum = 0;
  for (int dy = 0; dy < WIDTH; ++dy) {
    for (int dx = 0; dx < WIDTH; ++dx) {
      sum += constant_weights[dy * WIDTH + dx] * tile[threadIdx.y + dy][threadIdx.x + dx];
    }
  }
  out[(top + threadIdx.y) * n + left + threadIdx.x] = sum;
}

int main() {
  auto in = random_floats(SIDE * SIDE);
  DeviceArray<float> out(SIDE * SIDE);
  LAUNCH(jacobi__rows, dim3(SIDE / 32, SIDE / 8), dim3(32, 8), in, out, SIDE);
  LAUNCH(jacobi__columns, dim3(SIDE / 32, SIDE / 8), dim3(32, 8), in, out, SIDE);

  float filter[WIDTH * WIDTH];
  for (float& weight : filter) weight = random_between(-1, 1);
  DeviceArray<float> weights(WIDTH * WIDTH, [&](int i) { return filter[i]; });
  check(cudaMemcpyToSymbol(constant_weights, filter, sizeof filter), "cudaMemcpyToSymbol");
  dim3 grid(SIDE / TILE, SIDE / TILE);
  dim3 block(TILE, TILE);
  LAUNCH(convolve__global, grid, block, in, weights, out, SIDE);
  LAUNCH(convolve__constant, grid, block, in, out, SIDE);
  LAUNCH(convolve__tiled, grid, block, in, out, SIDE);
}
