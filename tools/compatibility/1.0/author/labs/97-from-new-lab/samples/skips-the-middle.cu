// expect: wrong-result
// why: An odd slice's middle element is never written.
__global__ void reverse_slices(const int* in, int* out) {
  int low = blockIdx.x * blockDim.x + threadIdx.x;
  int high = (blockIdx.x + 1) * blockDim.x - 1 - threadIdx.x;
  if (low >= high) return;
  out[low] = in[high];
  out[high] = in[low];
}
