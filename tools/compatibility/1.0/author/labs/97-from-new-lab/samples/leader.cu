// expect: pass
// why: One thread a block is slow, but within the budget.
__global__ void reverse_slices(const int* in, int* out) {
  if (threadIdx.x != 0) return;
  int start = blockIdx.x * blockDim.x;
  for (int i = 0; i < blockDim.x; i++) out[start + i] = in[start + blockDim.x - 1 - i];
}
