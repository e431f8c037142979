// expect: out-of-bounds
// why: The tile fits only the reported launch.
__global__ void reverse_slices(const int* in, int* out) {
  __shared__ int tile[64];
  int id = blockIdx.x * blockDim.x + threadIdx.x;
  tile[threadIdx.x] = in[id];
  __syncthreads();
  out[id] = tile[blockDim.x - 1 - threadIdx.x];
}
