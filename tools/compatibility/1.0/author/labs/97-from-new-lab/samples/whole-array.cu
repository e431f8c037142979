// expect: wrong-result
// why: Reverses the whole array, which is the same only for one block.
__global__ void reverse_slices(const int* in, int* out) {
  int id = blockIdx.x * blockDim.x + threadIdx.x;
  out[id] = in[gridDim.x * blockDim.x - 1 - id];
}
