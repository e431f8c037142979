// expect: wrong-result|out-of-bounds
// why: chunk edges are b * n / gridDim.x in int, which overflows: grid 4096, block 32, n=1000000.
__global__ void histogram(const unsigned char* data, int n, int* counts) {
  const int T = blockDim.x, t = threadIdx.x, b = blockIdx.x;
  __shared__ int h[64];
  for (int v = t; v < 64; v += T) h[v] = 0;
  __syncthreads();
  const int blocks = gridDim.x, lo = b * n / blocks, hi = (b + 1) * n / blocks;
  for (int i = lo + t; i < hi; i += T) atomicAdd(h + data[i], 1);
  __syncthreads();
  for (int v = t; v < 64; v += T)
    if (h[v]) atomicAdd(counts + v, h[v]);
}
