// For every i < n, set out[i] = in[i] + i.
//
// Grids and blocks have one, two or three dimensions. There are at least n threads, often more, and
// n may be 0. Each sum fits an int. out starts as garbage.
// Budget: the work of the busiest thread does not grow with n.
__global__ void stamp_ids(const int* in, int* out, int n) {
  int threads = blockDim.x * blockDim.y * blockDim.z;
  int rank = threadIdx.x + blockDim.x * (threadIdx.y + blockDim.y * threadIdx.z);
  int block = blockIdx.x + gridDim.x * (blockIdx.y + gridDim.y * blockIdx.z);
  int id = block * threads + rank;

  for (int i = 0; i < n; i++) {
    out[i] = in[i] + id;
  }
}
