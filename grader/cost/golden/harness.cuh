// What the programs that judge the cost model share: device arrays, inputs and LAUNCH.
//
// A kernel is named job__version. The versions of one job compute the same thing from the same
// input, so their times can be compared. No kernel reads what another wrote, so a profiler that
// runs only some blocks changes no later kernel's input.
//
// LAUNCH runs its kernel once. With -DTIMED it runs it several times instead, and prints its name
// and its median time in microseconds. tools/h100/measure builds both forms.
#pragma once

#include <cstdio>
#include <cstdlib>

#ifdef TIMED
#include <algorithm>
#endif

inline void check(cudaError_t error, const char* what) {
  if (error == cudaSuccess) return;
  std::fprintf(stderr, "%s: %s\n", what, cudaGetErrorString(error));
  std::exit(1);
}

// A linear congruential generator, which gives the same inputs on every machine.
inline unsigned random_bits() {
  static unsigned long long state = 1;
  state = state * 6364136223846793005ULL + 1442695040888963407ULL;
  return static_cast<unsigned>(state >> 32);
}

inline int random_below(int limit) {
  return static_cast<int>(random_bits() * static_cast<unsigned long long>(limit) >> 32);
}

inline float random_between(float low, float high) {
  return low + (high - low) * static_cast<float>(random_bits() >> 8) / (1 << 24);
}

template <typename T>
class DeviceArray {
 public:
  // Starts as zeros.
  explicit DeviceArray(int count) : bytes_(count * sizeof(T)) {
    check(cudaMalloc(&data_, bytes_), "cudaMalloc");
    clear();
  }

  // Element i is make(i), which is called on the host, in order.
  template <typename Make>
  DeviceArray(int count, Make make) : bytes_(count * sizeof(T)) {
    T* host = new T[count];
    for (int i = 0; i < count; ++i) host[i] = make(i);
    check(cudaMalloc(&data_, bytes_), "cudaMalloc");
    check(cudaMemcpy(data_, host, bytes_, cudaMemcpyHostToDevice), "cudaMemcpy");
    delete[] host;
  }

  DeviceArray(const DeviceArray&) = delete;
  DeviceArray& operator=(const DeviceArray&) = delete;
  ~DeviceArray() { cudaFree(data_); }

  void clear() { check(cudaMemset(data_, 0, bytes_), "cudaMemset"); }

  operator T*() const { return data_; }

  template <typename Other>
  Other* as() const {
    return reinterpret_cast<Other*>(data_);
  }

 private:
  T* data_ = nullptr;
  size_t bytes_;
};

inline DeviceArray<float> random_floats(int count, float low = -1, float high = 1) {
  return DeviceArray<float>(count, [=](int) { return random_between(low, high); });
}

inline DeviceArray<int> random_ints(int count, int limit) {
  return DeviceArray<int>(count, [=](int) { return random_below(limit); });
}

inline DeviceArray<unsigned char> random_bytes(int count) {
  return DeviceArray<unsigned char>(count, [](int) { return random_bits() >> 24; });
}

inline int blocks_for(int count, int per_block) { return (count + per_block - 1) / per_block; }

inline void wait_for(const char* kernel) {
  check(cudaGetLastError(), kernel);
  check(cudaDeviceSynchronize(), kernel);
}

#ifdef TIMED

__global__ void spin(long long cycles) {
  long long start = clock64();
  while (clock64() - start < cycles) {
  }
}

template <typename Launch>
void run_kernel(const char* name, Launch launch) {
  constexpr int WARM_UPS = 2;
  constexpr int TIMINGS = 9;
  cudaEvent_t start, stop;
  check(cudaEventCreate(&start), "cudaEventCreate");
  check(cudaEventCreate(&stop), "cudaEventCreate");

  // The GPU may have lowered its clock while the host made the inputs.
  spin<<<1, 1>>>(40'000'000);
  for (int i = 0; i < WARM_UPS; ++i) launch();
  wait_for(name);

  float milliseconds[TIMINGS];
  for (float& time : milliseconds) {
    // The host queues all three steps while the GPU spins, so its own delay is not timed.
    spin<<<1, 1>>>(400'000);
    check(cudaEventRecord(start), "cudaEventRecord");
    launch();
    check(cudaEventRecord(stop), "cudaEventRecord");
    wait_for(name);
    check(cudaEventElapsedTime(&time, start, stop), "cudaEventElapsedTime");
  }
  std::sort(milliseconds, milliseconds + TIMINGS);
  std::printf("%s %.2f\n", name, 1000 * milliseconds[TIMINGS / 2]);
  std::fflush(stdout);
  cudaEventDestroy(start);
  cudaEventDestroy(stop);
}

#else

template <typename Launch>
void run_kernel(const char* name, Launch launch) {
  launch();
  wait_for(name);
}

#endif

#define LAUNCH(kernel, grid, block, ...) \
  run_kernel(#kernel, [&] { kernel<<<grid, block>>>(__VA_ARGS__); })
