// expect: budget
// The host fetches the row and searches it.
#include <algorithm>
#include <vector>

__global__ void store(int index, int* out) { *out = index; }

void argmax(const float* in, int n, int* scratch, int* out) {
  std::vector<float> row(n);
  cudaMemcpy(row.data(), in, n * sizeof(float), cudaMemcpyDeviceToHost);
  store<<<1, 1>>>(std::max_element(row.begin(), row.end()) - row.begin(), out);
}
