// expect: pass
// why: the warp reduces in one instruction, under a mask of the lanes that it has.
__global__ void row_totals(const int* in, int* totals) {
  __shared__ int total;
  int id = blockIdx.x * blockDim.x + threadIdx.x;
  if (threadIdx.x == 0) total = 0;
  unsigned mask = __ballot_sync(0xffffffff, true);
  int sum = __reduce_add_sync(mask, in[id]);
  __syncthreads();
  if (threadIdx.x % 32 == 0) atomicAdd(&total, sum);
  __syncthreads();
  totals[id] = total;
}
