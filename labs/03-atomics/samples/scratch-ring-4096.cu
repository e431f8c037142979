// expect: race|wrong-result
// why: accumulates in a global ring of 4096 slots, assuming that blocks so far apart never
// overlap: grid (80,80), block 2, blocks 0 and 4096 share a slot.
__device__ float slots[4096];

__global__ void block_totals(const float* in, float* totals) {
  const int T = blockDim.x * blockDim.y * blockDim.z;
  const int t = threadIdx.x + blockDim.x * (threadIdx.y + blockDim.y * threadIdx.z);
  const int b = blockIdx.x + gridDim.x * (blockIdx.y + gridDim.y * blockIdx.z);
  float* acc = slots + b % 4096;
  if (t == 0) *acc = 0;
  __syncthreads();
  atomicAdd(acc, in[b * T + t]);
  __syncthreads();
  if (t == 0) totals[b] += *acc;
}
