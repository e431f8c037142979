// N small launches on a buffer of BYTES. Each changes it, so none only repeats the one before.
// Prints their seconds.
#include <chrono>
#include <cstdio>

__global__ void count(float* a) { a[threadIdx.x] += 1; }

int main() {
  float* a;
  cudaMalloc(&a, BYTES);
  cudaMemset(a, 0, BYTES);
  count<<<1, 32>>>(a);
  auto start = std::chrono::steady_clock::now();
  for (int i = 0; i < N; ++i) count<<<1, 32>>>(a);
  cudaDeviceSynchronize();
  printf("%f\n", std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count());
}
