// expect: pass
// why: an exit counts as arriving at the barrier.
__global__ void sum_slices(int* data) {
  int* slice = data + 2 * blockIdx.x * blockDim.x;
  int t = threadIdx.x;

  for (int stride = blockDim.x; stride > 0; stride /= 2) {
    if (t < stride) {
      slice[t] += slice[t + stride];
      __syncthreads();
    }
  }
}
