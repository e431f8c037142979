// Times each rung of lab 26 beside cuBLAS, and prints the table in that lab's debrief.
//
//   nvcc -O2 -std=c++17 -gencode arch=compute_80,code=sm_90 tools/h100/ladder.cu -lcublas -o ladder
//   ./ladder
//
// A time is the median of several calls, by events, with warm caches.
#include <cublas_v2.h>

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <random>
#include <vector>

namespace starter {
#include "../../labs/26-matmul/starter.cu"
}
namespace shared_tile {
#include "../../labs/26-matmul/samples/rung-1-shared-tile.cu"
}
namespace column {
#include "../../labs/26-matmul/samples/rung-2-column.cu"
}
namespace patch {
#include "../../labs/26-matmul/samples/rung-3-patch.cu"
}
namespace reference {
#include "../../solutions/26-matmul/kernel.cu"
}
namespace two_buffers {
#include "../../labs/26-matmul/samples/two-buffers.cu"
}
namespace square_patches {
#include "../../labs/26-matmul/samples/square-patches.cu"
}

namespace {

using Matmul = void (*)(const float* a, const float* b, float* c, int m, int n, int k);

struct Rung {
  const char* name;
  Matmul matmul;
};

struct Size {
  int m, n, k;
};

constexpr Size kGraded{1531, 1404, 252};
constexpr Size kLarge{4096, 4096, 4096};
constexpr int kElements = kLarge.m * kLarge.n;
constexpr int kCalls = 21;

void require(bool holds, const char* what, const char* fault) {
  if (holds) return;
  std::fprintf(stderr, "ladder: %s: %s\n", what, fault);
  std::exit(1);
}

void check(cudaError_t status, const char* what) {
  require(status == cudaSuccess, what, cudaGetErrorString(status));
}

// cuBLAS stores columns, so it is asked for the transpose of c. Its default is true FP32.
void cublas(const float* a, const float* b, float* c, int m, int n, int k) {
  static cublasHandle_t handle = nullptr;
  if (!handle) require(cublasCreate(&handle) == CUBLAS_STATUS_SUCCESS, "cublasCreate", "failed");
  const float one = 1, zero = 0;
  const cublasStatus_t status =
      cublasSgemm(handle, CUBLAS_OP_N, CUBLAS_OP_N, n, m, k, &one, b, n, a, k, &zero, c, n);
  require(status == CUBLAS_STATUS_SUCCESS, "cublasSgemm", "failed");
}

// Multiples of 1/32, whose sums are exact, so that every right product has the same value.
float* random_matrix(unsigned seed) {
  std::mt19937 random(seed);
  std::vector<float> numbers(kElements);
  for (float& number : numbers) number = static_cast<float>(random() % 65) / 32 - 1;
  float* matrix = nullptr;
  check(cudaMalloc(&matrix, kElements * sizeof(float)), "cudaMalloc");
  check(cudaMemcpy(matrix, numbers.data(), kElements * sizeof(float), cudaMemcpyHostToDevice),
        "cudaMemcpy");
  return matrix;
}

// Keeps the GPU busy while the host queues what is timed, so that the host's delay is left out.
__global__ void hold() {
  const long long start = clock64();
  while (clock64() - start < 100'000) {
  }
}

struct Run {
  double microseconds;
  std::vector<float> product;
};

Run run(const Rung& rung, const float* a, const float* b, float* c, Size size) {
  std::vector<float> product(size.m * size.n);
  const std::size_t bytes = product.size() * sizeof(float);
  check(cudaMemset(c, 0xff, bytes), "cudaMemset");
  cudaEvent_t start, stop;
  check(cudaEventCreate(&start), "cudaEventCreate");
  check(cudaEventCreate(&stop), "cudaEventCreate");
  std::vector<float> milliseconds(kCalls);
  for (float& time : milliseconds) {
    hold<<<1, 1>>>();
    cudaEventRecord(start);
    rung.matmul(a, b, c, size.m, size.n, size.k);
    cudaEventRecord(stop);
    check(cudaGetLastError(), rung.name);
    check(cudaEventSynchronize(stop), rung.name);
    check(cudaEventElapsedTime(&time, start, stop), "cudaEventElapsedTime");
  }
  cudaEventDestroy(start);
  cudaEventDestroy(stop);
  check(cudaMemcpy(product.data(), c, bytes, cudaMemcpyDeviceToHost), "cudaMemcpy");
  std::sort(milliseconds.begin(), milliseconds.end());
  return {1000.0 * milliseconds[kCalls / 2], std::move(product)};
}

}  // namespace

int main() {
  cudaDeviceProp device;
  check(cudaGetDeviceProperties(&device, 0), "cudaGetDeviceProperties");
  const float* a = random_matrix(1);
  const float* b = random_matrix(2);
  float* c = random_matrix(3);

  const Rung library{"cuBLAS", cublas};
  const Run library_graded = run(library, a, b, c, kGraded);
  const Run library_large = run(library, a, b, c, kLarge);

  std::printf("%s\n\n| kernel | %d × %d × %d, µs | %d cubed, ms | TFLOP/s | of cuBLAS |\n",
              device.name, kGraded.m, kGraded.n, kGraded.k, kLarge.m);
  std::printf("| --- | ---: | ---: | ---: | ---: |\n");
  const auto print = [&](const char* name, const Run& graded, const Run& large) {
    const double operations = 2.0 * kLarge.m * kLarge.n * kLarge.k;
    std::printf("| %s | %.1f | %.2f | %.1f | %.0f%% |\n", name, graded.microseconds,
                large.microseconds / 1000, operations / large.microseconds / 1e6,
                100 * library_large.microseconds / large.microseconds);
  };
  for (const Rung& rung : {Rung{"the starter", starter::matmul},
                           Rung{"1. tiles in shared memory", shared_tile::matmul},
                           Rung{"2. a column for each thread", column::matmul},
                           Rung{"3. a patch for each thread", patch::matmul},
                           Rung{"4. wide loads and stores: the reference", reference::matmul},
                           Rung{"two buffers", two_buffers::matmul},
                           Rung{"square patches", square_patches::matmul}}) {
    const Run graded = run(rung, a, b, c, kGraded);
    const Run large = run(rung, a, b, c, kLarge);
    require(graded.product == library_graded.product && large.product == library_large.product,
            rung.name, "its product differs from cuBLAS's");
    print(rung.name, graded, large);
  }
  print(library.name, library_graded, library_large);
}
