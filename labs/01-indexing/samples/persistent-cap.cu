// expect: budget
// why: only the first 432 blocks work (4 for each SM), so work grows with n: <<<512,32>>>, n=16384
// against <<<8192,32>>>, n=262144.
__global__ void stamp_ids(const int* in, int* out, int n) {
  int t = threadIdx.x + blockDim.x * (threadIdx.y + blockDim.y * threadIdx.z);
  int nt = blockDim.x * blockDim.y * blockDim.z;
  int b = blockIdx.x + gridDim.x * (blockIdx.y + gridDim.y * blockIdx.z), id = b * nt + t;
  int workers = min((int)(gridDim.x * gridDim.y * gridDim.z), 4 * 108);
  if (b >= workers) return;
  for (int i = id; i < n; i += workers * nt) out[i] = in[i] + i;
}
