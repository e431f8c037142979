// expect: wrong-result
// why: black pixels are left unwritten.
__global__ void to_grey(const unsigned char* rgb, unsigned char* grey, int width, int height,
                        int rgb_pitch, int grey_pitch) {
  int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x >= width || y >= height) return;
  const unsigned char* p = rgb + y * rgb_pitch + 3 * x;
  if (p[0] | p[1] | p[2]) grey[y * grey_pitch + x] = (77 * p[0] + 150 * p[1] + 29 * p[2]) / 256;
}
