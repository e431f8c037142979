// Kernels that move data and compute almost nothing: copies, gathers, structs and transposes.
#include "harness.cuh"

constexpr int N = 1 << 24;

__global__ void copy__plain(const float* in, float* out, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) out[i] = in[i];
}

__global__ void copy__bytes(const unsigned char* in, unsigned char* out, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) out[i] = in[i];
}

__global__ void copy__float4(const float4* in, float4* out, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) out[i] = in[i];
}

// Each thread copies a run of its own, as it would on a CPU.
__global__ void copy__runs(const float* in, float* out, int n, int run) {
  int first = (blockIdx.x * blockDim.x + threadIdx.x) * run;
  for (int i = first; i < min(first + run, n); ++i) out[i] = in[i];
}

__global__ void copy__tiny_blocks(const float* in, float* out, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) out[i] = in[i];
}

__global__ void copy__few_blocks(const float* in, float* out, int n) {
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x) {
    out[i] = in[i];
  }
}

__global__ void shift__plain(const float* in, float* out, int n, int offset) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i + offset < n) out[i + offset] = in[i];
}

__global__ void decimate__plain(const float* in, float* out, int n, int stride) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i * stride < n) out[i] = in[i * stride];
}

__global__ void gather__random(const float* in, const int* index, float* out, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) out[i] = in[index[i]];
}

void copies() {
  auto in = random_floats(N);
  DeviceArray<float> out(N);
  LAUNCH(copy__plain, N / 256, 256, in, out, N);
  LAUNCH(copy__bytes, 4 * N / 256, 256, in.as<unsigned char>(), out.as<unsigned char>(), 4 * N);
  LAUNCH(copy__float4, N / 4 / 256, 256, in.as<float4>(), out.as<float4>(), N / 4);
  LAUNCH(copy__runs, N / 16 / 256, 256, in, out, N, 16);
  LAUNCH(copy__tiny_blocks, N / 16, 16, in, out, N);
  LAUNCH(copy__few_blocks, 32, 256, in, out, N);
  LAUNCH(shift__plain, N / 256, 256, in, out, N, 3);
  LAUNCH(decimate__plain, N / 4 / 256, 256, in, out, N, 4);
  auto index = random_ints(N, N);
  LAUNCH(gather__random, N / 256, 256, in, index, out, N);
}

struct Particle {
  float x, y, z;
  float vx, vy, vz;
  float mass, charge;
};

__global__ void drift__structs(Particle* particles, float dt, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;
  particles[i].x += particles[i].vx * dt;
  particles[i].y += particles[i].vy * dt;
  particles[i].z += particles[i].vz * dt;
}

// position holds every x, then every y, then every z, and so does velocity.
__global__ void drift__arrays(float* position, const float* velocity, float dt, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;
  for (int axis = 0; axis < 3; ++axis) position[axis * n + i] += velocity[axis * n + i] * dt;
}

void particles() {
  constexpr int COUNT = 1 << 22;
  constexpr int FIELDS = sizeof(Particle) / sizeof(float);
  auto value = [](int particle, int field) { return 0.001f * (particle % 1000) + field; };
  DeviceArray<float> structs(FIELDS * COUNT, [=](int i) { return value(i / FIELDS, i % FIELDS); });
  DeviceArray<float> position(3 * COUNT, [=](int i) { return value(i % COUNT, i / COUNT); });
  DeviceArray<float> velocity(3 * COUNT, [=](int i) { return value(i % COUNT, 3 + i / COUNT); });
  LAUNCH(drift__structs, COUNT / 256, 256, structs.as<Particle>(), 0.01f, COUNT);
  LAUNCH(drift__arrays, COUNT / 256, 256, position, velocity, 0.01f, COUNT);
}

// The matrix is n by n, and n is a multiple of TILE.
constexpr int TILE = 32;
constexpr int BLOCK_ROWS = 8;

__global__ void transpose__naive(const float* in, float* out, int n) {
  int x = blockIdx.x * blockDim.x + threadIdx.x;
  int y = blockIdx.y * blockDim.y + threadIdx.y;
  out[x * n + y] = in[y * n + x];
}

template <int PADDING>
__device__ void transpose_tile(const float* in, float* out, int n) {
  __shared__ float tile[TILE][TILE + PADDING];
  int left = blockIdx.x * TILE;
  int top = blockIdx.y * TILE;
  int x = threadIdx.x;
  for (int row = 0; row < TILE; row += BLOCK_ROWS) {
    int y = row + threadIdx.y;
    tile[y][x] = in[(top + y) * n + left + x];
  }
  __syncthreads();
  for (int row = 0; row < TILE; row += BLOCK_ROWS) {
    int y = row + threadIdx.y;
    out[(left + y) * n + top + x] = tile[x][y];
  }
}

__global__ void transpose__tiled(const float* in, float* out, int n) {
  transpose_tile<0>(in, out, n);
}

__global__ void transpose__padded(const float* in, float* out, int n) {
  transpose_tile<1>(in, out, n);
}

void transposes() {
  constexpr int SIDE = 4096;
  auto in = random_floats(SIDE * SIDE);
  DeviceArray<float> out(SIDE * SIDE);
  dim3 block(TILE, BLOCK_ROWS);
  dim3 tiles(SIDE / TILE, SIDE / TILE);
  LAUNCH(transpose__naive, dim3(SIDE / TILE, SIDE / BLOCK_ROWS), block, in, out, SIDE);
  LAUNCH(transpose__tiled, tiles, block, in, out, SIDE);
  LAUNCH(transpose__padded, tiles, block, in, out, SIDE);
}

int main() {
  copies();
  particles();
  transposes();
}
