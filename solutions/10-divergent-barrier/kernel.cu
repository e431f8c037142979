// Each block owns a rod of blockDim.x cells, whose temperatures are its slice of in. In one step,
// every cell becomes (left + itself + right) / 3, all at once, except that the two end cells never
// change. Write the temperatures after that many steps to the same slice of out.
//
// The launch is one-dimensional, with 1 to 1024 threads a block. steps >= 0. Temperatures are from
// 0 to 500,000,000. out starts as garbage.
// Budget: with 128 or more threads a block and 4 to 8 steps, a block reads at most 8 bytes of in
// for each cell, and no thread makes more than 128 accesses to global and shared memory together.
__global__ void spread_heat(const int* in, int* out, int steps) {
  __shared__ int rod[1024];
  int t = threadIdx.x;
  int id = blockIdx.x * blockDim.x + t;
  bool inner = t > 0 && t < blockDim.x - 1;

  rod[t] = in[id];
  for (int step = 0; step < steps; step++) {
    __syncthreads();
    int next = rod[t];
    if (inner) {
      next = (rod[t - 1] + rod[t] + rod[t + 1]) / 3;
    }
    __syncthreads();  // Outside the branch, so that every thread waits at this one.
    rod[t] = next;
  }
  out[id] = rod[t];
}
