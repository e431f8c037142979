// Filters on images of bytes.
#include "../harness.cuh"

using Byte = unsigned char;

constexpr int WIDTH = 5000;
constexpr int HEIGHT = 3400;
constexpr int PIXELS = WIDTH * HEIGHT;

__device__ Byte luma(int red, int green, int blue) {
  return (77 * red + 150 * green + 29 * blue) >> 8;
}

__global__ void grey__pixel(Byte* out, const Byte* rgb, int width, int height) {
  int x = blockIdx.x * blockDim.x + threadIdx.x;
  int y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x >= width || y >= height) return;
  int i = y * width + x;
  out[i] = luma(rgb[3 * i], rgb[3 * i + 1], rgb[3 * i + 2]);
}

__global__ void grey__four_pixels(uchar4* out, const uchar4* rgb, int groups) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= groups) return;
  uchar4 a = rgb[3 * i];
  uchar4 b = rgb[3 * i + 1];
  uchar4 c = rgb[3 * i + 2];
  out[i] = make_uchar4(luma(a.x, a.y, a.z), luma(a.w, b.x, b.y), luma(b.z, b.w, c.x),
                       luma(c.y, c.z, c.w));
}

// A place outside the image takes the value of the nearest pixel.
struct Image {
  const Byte* pixels;
  int width, height;

  __device__ int at(int x, int y) const {
    return pixels[min(max(y, 0), height - 1) * width + min(max(x, 0), width - 1)];
  }
};

// near(dx, dy) is a neighbour of the pixel.
template <typename Near>
__device__ Byte edge_strength(Near near) {
  int across =
      near(1, -1) + 2 * near(1, 0) + near(1, 1) - near(-1, -1) - 2 * near(-1, 0) - near(-1, 1);
  int down =
      near(-1, 1) + 2 * near(0, 1) + near(1, 1) - near(-1, -1) - 2 * near(0, -1) - near(1, -1);
  return fminf(sqrtf(across * across + down * down), 255);
}

__global__ void sobel__plain(Byte* out, Image in) {
  int x = blockIdx.x * blockDim.x + threadIdx.x;
  int y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x >= in.width || y >= in.height) return;
  out[y * in.width + x] = edge_strength([&](int dx, int dy) { return in.at(x + dx, y + dy); });
}

// Blocks are 32 by 32. Every thread loads a pixel, and the inner 30 by 30 write one.
__global__ void sobel__tiled(Byte* out, Image in) {
  __shared__ Byte tile[32][32];
  int tx = threadIdx.x;
  int ty = threadIdx.y;
  int x = blockIdx.x * 30 + tx - 1;
  int y = blockIdx.y * 30 + ty - 1;
  tile[ty][tx] = in.at(x, y);
  __syncthreads();
  if (tx == 0 || tx == 31 || ty == 0 || ty == 31 || x >= in.width || y >= in.height) return;
  out[y * in.width + x] = edge_strength([&](int dx, int dy) { return tile[ty + dy][tx + dx]; });
}

__global__ void median__insertion_sort(Byte* out, Image in, int radius) {
  constexpr int MOST = 25;
  int x = blockIdx.x * blockDim.x + threadIdx.x;
  int y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x >= in.width || y >= in.height) return;
  int sorted[MOST];
  int count = 0;
  for (int dy = -radius; dy <= radius; dy++) {
    for (int dx = -radius; dx <= radius; dx++) {
      int value = in.at(x + dx, y + dy);
      int place = count++;
      for (; place > 0 && sorted[place - 1] > value; place--) sorted[place] = sorted[place - 1];
      sorted[place] = value;
    }
  }
  out[y * in.width + x] = sorted[count / 2];
}

__global__ void median__exchanges(Byte* out, Image in) {
  int x = blockIdx.x * blockDim.x + threadIdx.x;
  int y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x >= in.width || y >= in.height) return;
  int window[9];
#pragma unroll
  for (int i = 0; i < 9; i++) window[i] = in.at(x + i % 3 - 1, y + i / 3 - 1);
#pragma unroll
  for (int i = 0; i < 5; i++) {
#pragma unroll
    for (int j = i + 1; j < 9; j++) {
      int low = min(window[i], window[j]);
      window[j] = max(window[i], window[j]);
      window[i] = low;
    }
  }
  out[y * in.width + x] = window[4];
}

__constant__ float constant_curve[256];

__global__ void tone_curve__constant(float* out, const Byte* in, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) out[i] = constant_curve[in[i]];
}

__global__ void tone_curve__shared(float* out, const Byte* in, const float* curve, int n) {
  __shared__ float table[256];
  table[threadIdx.x] = curve[threadIdx.x];
  __syncthreads();
  for (int i = blockIdx.x * 256 + threadIdx.x; i < n; i += gridDim.x * 256) out[i] = table[in[i]];
}

__global__ void rotate__bilinear(Byte* out, Image in, float cosine, float sine) {
  int x = blockIdx.x * blockDim.x + threadIdx.x;
  int y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x >= in.width || y >= in.height) return;
  float dx = x - 0.5f * in.width;
  float dy = y - 0.5f * in.height;
  float u = cosine * dx - sine * dy + 0.5f * in.width;
  float v = sine * dx + cosine * dy + 0.5f * in.height;
  int left = floorf(u);
  int top = floorf(v);
  u -= left;
  v -= top;
  float upper = (1 - u) * in.at(left, top) + u * in.at(left + 1, top);
  float lower = (1 - u) * in.at(left, top + 1) + u * in.at(left + 1, top + 1);
  out[y * in.width + x] = (1 - v) * upper + v * lower + 0.5f;
}

dim3 cover(int across, int down) {
  return dim3(blocks_for(WIDTH, across), blocks_for(HEIGHT, down));
}

int main() {
  auto rgb = random_bytes(3 * PIXELS);
  DeviceArray<Byte> out(PIXELS);
  LAUNCH(grey__pixel, cover(16, 16), dim3(16, 16), out, rgb, WIDTH, HEIGHT);
  LAUNCH(grey__four_pixels, blocks_for(PIXELS / 4, 256), 256, out.as<uchar4>(), rgb.as<uchar4>(),
         PIXELS / 4);

  auto pixels = random_bytes(PIXELS);
  Image in{pixels, WIDTH, HEIGHT};
  LAUNCH(sobel__plain, cover(64, 4), dim3(64, 4), out, in);
  LAUNCH(sobel__tiled, cover(30, 30), dim3(32, 32), out, in);
  LAUNCH(median__insertion_sort, cover(16, 16), dim3(16, 16), out, in, 1);
  LAUNCH(median__exchanges, cover(16, 16), dim3(16, 16), out, in);
  LAUNCH(rotate__bilinear, cover(32, 8), dim3(32, 8), out, in, 0.8f, 0.6f);

  float levels[256];
  for (int i = 0; i < 256; i++) levels[i] = i * i / (255.0f * 255.0f);
  check(cudaMemcpyToSymbol(constant_curve, levels, sizeof levels), "cudaMemcpyToSymbol");
  DeviceArray<float> curve(256, [&](int i) { return levels[i]; });
  DeviceArray<float> linear(PIXELS);
  LAUNCH(tone_curve__constant, blocks_for(PIXELS, 256), 256, linear, pixels, PIXELS);
  LAUNCH(tone_curve__shared, 2048, 256, linear, pixels, curve, PIXELS);
}
