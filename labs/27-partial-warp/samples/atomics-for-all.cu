// expect: budget
// why: every thread queues for one address.
__global__ void row_totals(const int* in, int* totals) {
  __shared__ int total;
  int id = blockIdx.x * blockDim.x + threadIdx.x;
  if (threadIdx.x == 0) total = 0;
  __syncthreads();
  atomicAdd(&total, in[id]);
  __syncthreads();
  totals[id] = total;
}
