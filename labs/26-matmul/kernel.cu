// Write matmul, a host function: set c to the matrix product of a and b, in single precision. a has
// m by k numbers, b has k by n and c has m by n. Each is in the device's memory, row after row with
// no padding, and starts at a multiple of 16 bytes. You choose the kernels and their launches.
//
// m is at least 1, n and k are multiples of 4 from 4 up, and none is over 4,096. The numbers in a
// and b are from -1 to 1, and their products may be added in any order. c starts as garbage.
// Speed: the call is timed with c a little under 1,536 by 1,408, either way round, and with k from
// 244 to 256.
constexpr int kSide = 32;

__global__ void multiply(const float* a, const float* b, float* c, int m, int n, int k) {
  int row = blockIdx.y * kSide + threadIdx.y;
  int col = blockIdx.x * kSide + threadIdx.x;
  if (row >= m || col >= n) return;

  float sum = 0.0f;
  for (int d = 0; d < k; ++d) sum += a[row * k + d] * b[d * n + col];
  c[row * n + col] = sum;
}

void matmul(const float* a, const float* b, float* c, int m, int n, int k) {
  dim3 grid((n + kSide - 1) / kSide, (m + kSide - 1) / kSide);
  multiply<<<grid, dim3(kSide, kSide)>>>(a, b, c, m, n, k);
}
