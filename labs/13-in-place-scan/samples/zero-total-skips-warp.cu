// expect: wrong-result
// why: a warp whose total is zero is taken to be all zeros and skips its scan. 32 threads, n = 3,
// in = {2, 3, -5}: out[1] = 3.
__global__ void scan_blocks(const int* in, int n, int* out) {
  __shared__ unsigned part[32];
  const int t = threadIdx.x, len = blockDim.x, i = blockIdx.x * len + t;
  unsigned v = i < n ? in[i] : 0;
  const int lane = t & 31, w = t >> 5, width = min(32, len - 32 * w);
  const unsigned mask = 0xffffffffu >> (32 - width);
  if (__reduce_add_sync(mask, v) != 0) {
    for (int d = 1; d < 32; d *= 2) {
      const unsigned o = __shfl_up_sync(mask, v, d);
      if (lane >= d) v += o;
    }
  }
  if (lane == width - 1) part[w] = v;
  __syncthreads();
  for (int j = 0; j < w; ++j) v += part[j];
  if (i < n) out[i] = v;
}
