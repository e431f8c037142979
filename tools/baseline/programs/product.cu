// C = A B for square matrices of N rows, with shared tiles if TILED is defined.
// Prints the seconds of the launch.
#include <chrono>
#include <cstdio>
#include <vector>

#ifndef N
#define N 512
#endif
constexpr int kTile = 16;

__global__ void product(const float* a, const float* b, float* c, int n) {
  int row = blockIdx.y * kTile + threadIdx.y;
  int column = blockIdx.x * kTile + threadIdx.x;
  float sum = 0;
#ifdef TILED
  __shared__ float as[kTile][kTile];
  __shared__ float bs[kTile][kTile];
  for (int first = 0; first < n; first += kTile) {
    as[threadIdx.y][threadIdx.x] = a[row * n + first + threadIdx.x];
    bs[threadIdx.y][threadIdx.x] = b[(first + threadIdx.y) * n + column];
    __syncthreads();
    for (int k = 0; k < kTile; ++k) sum += as[threadIdx.y][k] * bs[k][threadIdx.x];
#ifndef NO_BARRIER
    __syncthreads();
#endif
  }
#else
  for (int k = 0; k < n; ++k) sum += a[row * n + k] * b[k * n + column];
#endif
  c[row * n + column] = sum;
}

int main() {
  std::vector<float> host(N * N, 1);
  size_t bytes = host.size() * sizeof(float);
  float *a, *b, *c;
  cudaMalloc(&a, bytes);
  cudaMalloc(&b, bytes);
  cudaMalloc(&c, bytes);
  cudaMemcpy(a, host.data(), bytes, cudaMemcpyHostToDevice);
  cudaMemcpy(b, host.data(), bytes, cudaMemcpyHostToDevice);
  auto start = std::chrono::steady_clock::now();
  product<<<dim3(N / kTile, N / kTile), dim3(kTile, kTile)>>>(a, b, c, N);
  cudaDeviceSynchronize();
  printf("%f\n", std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count());
  cudaMemcpy(host.data(), c, bytes, cudaMemcpyDeviceToHost);
  for (float value : host) {
    if (value != N) return 1;
  }
}
