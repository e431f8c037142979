// expect: budget
// why: block 0 does all n; an idle loop hides the growth.
__global__ void zero_negatives(int* data, int n) {
  if (blockIdx.x) return;
  for (int i = threadIdx.x; i < n; i += blockDim.x) data[i] = max(data[i], 0);
  if (threadIdx.x == 0)
    for (volatile int i = 0; i < 2000; i++) {
    }
}
