// expect: timeout
// why: warps chain through slots in which -1 means not ready, so a prefix of -1 hangs the next
// warp. 64 threads, n = 64, in = {-1, 0, 0, ...}.
__global__ void scan_blocks(const int* in, int n, int* out) {
  __shared__ int slot[32];
  const int t = threadIdx.x, len = blockDim.x, i = blockIdx.x * len + t;
  unsigned v = i < n ? in[i] : 0;
  const int lane = t & 31, w = t >> 5, width = min(32, len - 32 * w);
  const unsigned mask = 0xffffffffu >> (32 - width);
  if (t < 32) slot[t] = -1;
  __syncthreads();
  for (int d = 1; d < 32; d *= 2) {
    const unsigned o = __shfl_up_sync(mask, v, d);
    if (lane >= d) v += o;
  }
  int before = 0;
  if (w > 0 && lane == 0)
    while ((before = atomicAdd(&slot[w - 1], 0)) == -1) {
    }
  v += __shfl_sync(mask, before, 0);
  if (lane == 31) atomicExch(&slot[w], (int)v);
  if (i < n) out[i] = v;
}
