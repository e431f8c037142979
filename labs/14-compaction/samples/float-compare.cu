// expect: wrong-result
// why: values pass through a float, which rounds above 2^24.
__global__ void keep_above(const int* in, int n, int limit, int* list, int* length) {
  int id = blockIdx.x * blockDim.x + threadIdx.x;
  if (id >= n) return;
  float v = in[id];
  if (v > limit) list[atomicAdd(length, 1)] = v;
}
