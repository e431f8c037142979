// expect: pass
// why: Reads from the far end, with no shared memory.
__global__ void reverse_slices(const int* in, int* out) {
  int start = blockIdx.x * blockDim.x;
  out[start + threadIdx.x] = in[start + blockDim.x - 1 - threadIdx.x];
}
