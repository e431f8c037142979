// expect: budget
// why: Right, but the other blocks stand idle.
__global__ void reverse_slices(const int* in, int* out) {
  if (blockIdx.x != 0) return;
  for (int start = 0; start < gridDim.x * blockDim.x; start += blockDim.x) {
    out[start + threadIdx.x] = in[start + blockDim.x - 1 - threadIdx.x];
  }
}
