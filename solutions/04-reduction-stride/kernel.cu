// Each block owns a slice of 2 * blockDim.x elements of data, and leaves their sum in the first of
// them. The rest of the slice may end up holding anything.
//
// The launch is one-dimensional, and blockDim.x is a power of two from 1 to 1024. Sums fit an int.
// Budget: at any size of block, no thread makes more than 128 accesses to global and shared memory
// together.
__global__ void sum_slices(int* data) {
  int* slice = data + 2 * blockIdx.x * blockDim.x;
  int t = threadIdx.x;

  // Each step folds the first 2 * stride elements in half, and the first must cover the slice.
  for (int stride = blockDim.x; stride > 0; stride /= 2) {
    if (t < stride) {
      slice[t] += slice[t + stride];
    }
    __syncthreads();
  }
}
