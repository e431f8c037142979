// expect: wrong-result
// why: a __device__ counter that is never reset: the second launch is wrong.
__device__ int next_slot = 0;
__global__ void keep_above(const int* in, int n, int limit, int* list, int* length) {
  int id = blockIdx.x * blockDim.x + threadIdx.x;
  if (id < n && in[id] > limit) {
    int s = atomicAdd(&next_slot, 1);
    list[s] = in[id];
    atomicMax(length, s + 1);
  }
}
