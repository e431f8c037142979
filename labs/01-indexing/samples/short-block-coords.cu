// expect: wrong-result
// why: block coordinates are kept in 16 bits, true of y and z only: <<<65537, 1>>>, n = 65537
// leaves out[65536] unwritten.
__global__ void stamp_ids(const int* in, int* out, int n) {
  const ushort3 c = make_ushort3(blockIdx.x, blockIdx.y, blockIdx.z);
  size_t b = c.x + (size_t)gridDim.x * (c.y + (size_t)gridDim.y * c.z);
  size_t i = ((b * blockDim.z + threadIdx.z) * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x;
  if (i < n) out[i] = in[i] + (int)i;
}
