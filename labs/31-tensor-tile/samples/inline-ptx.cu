// expect: pass
// why: Each lane loads its own registers, in the layout that the ISA gives for mma.sync.
#include <cuda_fp16.h>

constexpr int TILE = 16;

__global__ void tensor_product(const half* a, const half* b, float* c, int m, int n, int k) {
  int warp_x = (blockIdx.x * blockDim.x + threadIdx.x) / 32;
  int warp_y = blockIdx.y * blockDim.y + threadIdx.y;
  int row = warp_y * TILE;
  int col = warp_x * TILE;
  if (row >= m || col >= n) {
    return;
  }

  int group = threadIdx.x % 32 / 4;
  int pair = threadIdx.x % 4 * 2;
  float sums[2][4] = {};
  for (int start = 0; start < k; start += TILE) {
    auto two = [&](const half* matrix, int line, int skip) {
      return *(const unsigned*)(matrix + (line + group) * k + start + skip + pair);
    };
    for (int i = 0; i < 2; i++) {
      asm volatile(
          "mma.sync.aligned.m16n8k16.row.col.f32.f16.f16.f32 {%0, %1, %2, %3}, {%4, %5, %6, %7}, "
          "{%8, %9}, {%0, %1, %2, %3};"
          : "+f"(sums[i][0]), "+f"(sums[i][1]), "+f"(sums[i][2]), "+f"(sums[i][3])
          : "r"(two(a, row, 0)), "r"(two(a, row + 8, 0)), "r"(two(a, row, 8)),
            "r"(two(a, row + 8, 8)), "r"(two(b, col + 8 * i, 0)), "r"(two(b, col + 8 * i, 8)));
    }
  }
  for (int i = 0; i < 8; i++) {
    c[(row + group + i % 4 / 2 * 8) * n + col + i / 4 * 8 + pair + i % 2] = sums[i / 4][i % 4];
  }
}
