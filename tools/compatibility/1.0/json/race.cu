// Every thread adds to one total, with no atomic.
__global__ void count(int* total) { *total += 1; }

int main() {
  int* total;
  cudaMalloc(&total, sizeof(int));
  cudaMemset(total, 0, sizeof(int));
  count<<<2, 32>>>(total);
  cudaDeviceSynchronize();
  cudaFree(total);
}
