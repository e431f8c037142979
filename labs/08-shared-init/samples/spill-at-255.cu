// expect: budget
// why: shared bins stop at 255 and later hits go straight to counts: <<<1,256>>>, n=8192, data all
// 5 accesses counts about 8000 times.
__global__ void histogram(const unsigned char* data, int n, int* counts) {
  int t = threadIdx.x, nt = blockDim.x, id = blockIdx.x * nt + t, step = gridDim.x * nt;
  __shared__ int h[64];
  for (int k = t; k < 64; k += nt) h[k] = 0;
  __syncthreads();
  for (int i = id; i < n; i += step)
    if (atomicAdd(&h[data[i]], 1) >= 255) atomicAdd(&counts[data[i]], 1);
  __syncthreads();
  for (int k = t; k < 64; k += nt) atomicAdd(&counts[k], min(h[k], 255));
}
