// The kernel that the tests launch, as CUDA for a GPU. mock_driver.cpp has its twin.
#pragma once

#include <string_view>

namespace clinic::engine::gpu {

// What it does besides `out[i] += in[i]`, for each i below n.
enum Act {
  kBehave,
  kOverrun,     // writes out[n]
  kOverrunFar,  // clears the 64 KB that start 8 KB past the end of `out`
  kChangeInput,
  kSnoop,  // sets out[0] to the number of words in the next 1 MB that equal in[0]
  kIllegalAddress,
  kTrap,
  kHang,   // for 15 s
  kCount,  // sets out[0] to the number of launches that its __device__ variable has seen
  kPrint,  // in[0], n times
  kAssert,
};

inline constexpr const char* kProbeParameters = "int* in, int* out, int n, int act";

// The last three acts need TRACES defined, which makes a worker wait for each launch.
inline constexpr std::string_view kProbe = R"(
__global__ void probe(int* in, int* out, int n, int act) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;
  out[i] += in[i];
#ifdef TRACES
  static __device__ int launches;
  if (act == 8 && i == 0) out[0] = ++launches;
  if (act == 9) printf("in[0] is %d\n", in[0]);
  assert(act != 10 || i != 2);
#endif
  if (i != 0) return;
  if (act == 1) out[n] = 1;
  if (act == 2) for (int k = 0; k < 16384; ++k) out[n + 2048 + k] = 0;
  if (act == 3) in[1] = -1;
  if (act == 4) {
    int seen = 0;
    for (int k = n; k < 262144; ++k) seen += out[k] == in[0];
    out[0] = seen;
  }
  if (act == 5) out[1LL << 40] = 1;
  if (act == 6) __trap();
  if (act == 7) for (int k = 0; k < 15000; ++k) {
    long long start = clock64();
    while (clock64() - start < 1500000) {}
  }
}
)";

}  // namespace clinic::engine::gpu
