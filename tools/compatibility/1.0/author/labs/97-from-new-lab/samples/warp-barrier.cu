// expect: race
// why: __syncwarp orders one warp, and the far end is in another.
__global__ void reverse_slices(const int* in, int* out) {
  __shared__ int tile[1024];
  int id = blockIdx.x * blockDim.x + threadIdx.x;
  tile[threadIdx.x] = in[id];
  __syncwarp();
  out[id] = tile[blockDim.x - 1 - threadIdx.x];
}
