// Does some of everything that a budget can count, bank conflicts included.
__global__ void every_name(const int* in, const unsigned char* bytes, const float* eighths,
                           const float* reals, int* out, float* sums, int* blocks, int n) {
  extern __shared__ int tile[];
  int size = blockDim.x * blockDim.y * blockDim.z;
  int rank = threadIdx.x + blockDim.x * (threadIdx.y + blockDim.y * threadIdx.z);
  int id = (blockIdx.x + gridDim.x * (blockIdx.y + gridDim.y * blockIdx.z)) * size + rank;

  tile[2 * rank] = in[id];
  __syncthreads();
  out[id] = tile[2 * (size - 1 - rank)] + bytes[id];
  if (id < n) sums[id] = eighths[id] + reals[id];
  atomicAdd(blocks, rank == 0 ? 1 : 0);
}
