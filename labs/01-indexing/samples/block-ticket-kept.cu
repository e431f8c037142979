// expect: wrong-result|race
// why: blocks draw their chunk from a counter that wraps at the chunks needed, not at the blocks
// launched. Grid 3, block 32, n=64 leaves it at 1; then grid 1, block 32, n=32 draws chunk 1 and
// writes nothing.
__device__ unsigned next_chunk;

__global__ void stamp_ids(const int* in, int* out, int n) {
  const int T = blockDim.x * blockDim.y * blockDim.z;
  const int t = threadIdx.x + blockDim.x * (threadIdx.y + blockDim.y * threadIdx.z);
  const long long b =
      blockIdx.x + (long long)gridDim.x * (blockIdx.y + (long long)gridDim.y * blockIdx.z);

  __shared__ unsigned chunk;
  if (n == 0) return;
  if (t == 0) chunk = atomicInc(&next_chunk, (n - 1) / T);
  __syncthreads();
  long long i = (long long)chunk * T + t;
  if (i < n) out[i] = in[i] + (int)i;
}
