// Kernels for the tensor cores, whose counts can be worked out by hand. Each warp makes 64 products.
#include <mma.h>

using namespace nvcuda::wmma;

constexpr int kSteps = 64;

struct Product {
  fragment<matrix_a, 16, 16, 16, half, row_major> a;
  fragment<matrix_b, 16, 16, 16, half, col_major> b;
  fragment<accumulator, 16, 16, 16, float> sums;

  __device__ Product() { fill_fragment(sums, 0); }
  __device__ void load(const half* tile, int stride) {
    load_matrix_sync(a, tile, stride);
    load_matrix_sync(b, tile + 16 * stride, stride);
  }
  __device__ void add() { mma_sync(sums, a, b, sums); }
  __device__ void store(float* out) {
    const int warp = (blockIdx.x * blockDim.x + threadIdx.x) / 32;
    store_matrix_sync(out + 256 * warp, sums, 16, mem_row_major);
  }
};

__global__ void in_registers(const half* in, float* out) {
  Product product;
  product.load(in, 16);
  for (int i = 0; i < kSteps; ++i) product.add();
  product.store(out);
}

__global__ void from_global(const half* in, float* out) {
  Product product;
  for (int i = 0; i < kSteps; ++i) product.load(in + 16 * i, 1024), product.add();
  product.store(out);
}

__global__ void from_shared(float* out, int stride) {
  __shared__ __align__(32) half tiles[32 * 72 + 16 * kSteps];
  Product product;
  for (int i = 0; i < kSteps; ++i) product.load(tiles + 16 * i, stride), product.add();
  product.store(out);
}

int main(int argc, char**) {
  half* in;
  float* out;
  cudaMalloc(&in, 32 * 1024 * sizeof(half));
  cudaMalloc(&out, 528 * 16 * 256 * sizeof(float));
  in_registers<<<528, 512>>>(in, out);
  from_global<<<528, 512>>>(in, out);
  from_shared<<<528, 512>>>(out, argc > 1 ? 72 : 64);
}
