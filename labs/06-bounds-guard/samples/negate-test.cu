// expect: wrong-result
// why: abs() of INT_MIN is INT_MIN.
__global__ void zero_negatives(int* data, int n) {
  for (int j = 0; j < 2; j++) {
    int i = (2 * blockIdx.x + j) * blockDim.x + threadIdx.x;
    if (i < n && abs(data[i]) != data[i]) data[i] = 0;
  }
}
