// c = a + b for N floats.
#include <cstdlib>

#ifndef N
#define N (1 << 24)
#endif

__global__ void add(const float* a, const float* b, float* c, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
#ifndef NO_GUARD
  if (i >= n) return;
#endif
  c[i] = a[i] + b[i];
}

int main() {
  size_t bytes = N * sizeof(float);
  float* host = static_cast<float*>(malloc(bytes));
  for (int i = 0; i < N; ++i) host[i] = 1;
  float *a, *b, *c;
  cudaMalloc(&a, bytes);
  cudaMalloc(&b, bytes);
  cudaMalloc(&c, bytes);
  cudaMemcpy(a, host, bytes, cudaMemcpyHostToDevice);
  cudaMemcpy(b, host, bytes, cudaMemcpyHostToDevice);
  add<<<(N + 1023) / 1024, 1024>>>(a, b, c, N);
  cudaMemcpy(host, c, bytes, cudaMemcpyDeviceToHost);
  for (int i = 0; i < N; ++i) {
    if (host[i] != 2) return 1;
  }
}
