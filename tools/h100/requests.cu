// Single requests of one warp, for Nsight Compute to count: the rules in grader/check/request.cpp
// come from them. Each line that this prints is one launch: a width, and each lane's element or -1.
#include <cstdio>
#include <random>
#include <vector>

struct Lanes {
  int element[32];
};

template <class T>
__global__ void request(const T* in, T* out, const __grid_constant__ Lanes lanes, int zero) {
  __shared__ T tile[2048];
  const int element = lanes.element[threadIdx.x];
  if (element < 0) return;
  tile[element] = in[element];
  __syncwarp(__activemask());
  out[element] = tile[element + zero];
}

int main() {
  char* memory = nullptr;
  cudaMalloc(&memory, 1 << 20);
  std::mt19937 random(1);
  std::vector<Lanes> patterns;
  const auto add = [&](auto element) {
    Lanes& lanes = patterns.emplace_back();
    for (int lane = 0; lane < 32; ++lane) lanes.element[lane] = element(lane);
  };
  for (const int stride : {0, 1, 2, 3, 8, 32}) add([&](int lane) { return lane * stride; });
  for (const int group : {2, 4, 8, 16}) {
    for (const int stride : {1, 2, 16}) {
      add([&](int lane) { return lane / group * stride; });
      add([&](int lane) { return lane % group * stride; });
    }
    add([&](int lane) { return lane < group ? lane : -1; });
    add([&](int lane) { return lane % group == 0 ? lane / group : -1; });
    add([&](int lane) { return lane % group == 0 ? lane : -1; });
  }
  add([](int lane) { return lane + 1; });
  add([](int lane) { return lane / 4 * 2 + lane % 2; });
  add([](int lane) { return lane < 16 ? lane / 2 : lane / 4 * 2 + lane % 2; });
  add([](int lane) { return lane == 31 ? 16 : lane / 2; });
  for (const int range : {4, 32, 1024}) {
    add([&](int) { return int(random() % range); });
    add([&](int) { return random() % 2 ? int(random() % range) : -1; });
  }
  const auto run = [&](auto value) {
    using T = decltype(value);
    for (const Lanes& lanes : patterns) {
      request<<<1, 32>>>((T*)memory, (T*)(memory + (1 << 19)), lanes, 0);
      printf("%zu", sizeof value);
      for (const int element : lanes.element) printf(" %d", element);
      printf("\n");
    }
  };
  run(short{});
  run(int{});
  run(int2{});
  run(int4{});
  return cudaDeviceSynchronize();
}
