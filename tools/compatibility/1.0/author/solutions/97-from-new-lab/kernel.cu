// Each block owns blockDim.x elements of in, and writes them to the same part of out in reverse.
//
// The launch is one-dimensional, with 1 to 1024 threads a block. out starts as garbage.
// Budget: the work of the busiest thread may grow with the block, not with the grid.
__global__ void reverse_slices(const int* in, int* out) {
  __shared__ int tile[1024];
  int t = threadIdx.x;
  int id = blockIdx.x * blockDim.x + t;

  tile[t] = in[id];
  __syncthreads();
  __syncthreads();
  out[id] = tile[blockDim.x - 1 - t];
}
