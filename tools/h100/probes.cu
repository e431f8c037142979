// The microbenchmarks that the constants in grader/cost/h100.hpp come from. Each loads one part of
// the GPU alone. None of them judges the model: grader/cost/golden/ does that.
//
//     nvcc -O2 -arch=sm_90 --extended-lambda tools/h100/probes.cu -o probes && ./probes > tools/h100/probes.txt
#include <cuda_fp16.h>

#include <algorithm>
#include <chrono>
#include <cstdio>
#include <numeric>
#include <random>
#include <vector>

constexpr int kSms = 132;
constexpr size_t kBytes = size_t{1} << 30;
double cycles_per_us = 0;
char* memory = nullptr;
__device__ float sink;

__global__ void spin(long long cycles) {
  for (const long long start = clock64(); clock64() - start < cycles;) {
  }
}
__global__ void nothing() {}

// The median on the GPU's clock. The spin leaves out the host's delay in launching.
template <class Work>
double gpu_us(Work work) {
  cudaEvent_t start, end;
  cudaEventCreate(&start);
  cudaEventCreate(&end);
  std::vector<float> times(5);
  for (float& time : times) {
    spin<<<1, 1>>>(200'000);
    cudaEventRecord(start);
    work();
    cudaEventRecord(end);
    cudaEventSynchronize(end);
    cudaEventElapsedTime(&time, start, end);
  }
  std::sort(times.begin(), times.end());
  return 1000 * times[2];
}

template <class Work>
double wall_us(int rounds, Work work) {
  work();
  cudaDeviceSynchronize();
  const auto start = std::chrono::steady_clock::now();
  for (int i = 0; i < rounds; ++i) work();
  cudaDeviceSynchronize();
  return std::chrono::duration<double, std::micro>(std::chrono::steady_clock::now() - start).count() / rounds;
}

__device__ unsigned scramble(unsigned x) {
  x = (x ^ (x >> 16)) * 0x7feb352d;
  x = (x ^ (x >> 15)) * 0x846ca68b;
  return x ^ (x >> 16);
}

// Every thread calls `step(id, round)`, with nothing between one round and the next.
template <int kUnroll, class Step>
__global__ void repeat(int rounds, Step step) {
  const unsigned id = blockIdx.x * blockDim.x + threadIdx.x;
  float sum = 0;
#pragma unroll kUnroll
  for (int round = 0; round < rounds; ++round) sum += step(id, round);
  if (sum == 12345.f) sink = sum;
}

template <class T, class Step>
__global__ void chain(int rounds, T value, T other, Step step) {
  value = value + T(float(threadIdx.x));
#pragma unroll 16
  for (int round = 0; round < rounds; ++round) value = step(value, other);
  if (float(value) == 12345.f) sink = 1;
}

constexpr int kBlocks = 2 * kSms, kThreads = kBlocks * 1024;

template <class Step>
double full_us(int rounds, Step step) {
  return gpu_us([&] { repeat<8><<<kBlocks, 1024>>>(rounds, step); });
}

// For each request of a warp, on a full multiprocessor.
template <class Step>
double sm_cycles(int rounds, Step step) {
  return (full_us(2 * rounds, step) - full_us(rounds, step)) * cycles_per_us / (64.0 * rounds);
}

template <class T, class Step>
void instruction(const char* name, T value, T other, Step step) {
  const auto cycles = [&](int blocks, int threads) {
    const auto time = [&](int rounds) {
      return gpu_us([&] { chain<<<blocks, threads>>>(rounds, value, other, step); });
    };
    return (time(2048) - time(1024)) * cycles_per_us / 1024;
  };
  printf("%-22s %7.2f cycles of a multiprocessor, latency %.0f\n", name, cycles(kBlocks, 1024) / 64, cycles(1, 32));
}
#define INSTRUCTION(T, value, other, result) \
  instruction<T>(#T " " #result, value, other, [] __device__(T x, T y) -> T { return result; })

void instructions() {
  using Long = long long;
  INSTRUCTION(float, 1, .5f, x * y + y);
  INSTRUCTION(float, 1, 1.0001f, x / y);
  INSTRUCTION(float, 1, 3, y / x + 1);
  INSTRUCTION(float, 1, 3, 1 / x + y);
  INSTRUCTION(float, 1, 3, sqrtf(x) + y);
  INSTRUCTION(float, 1, 3, __sinf(x));
  INSTRUCTION(float, 1, 3, float(int(x)) + y);
  INSTRUCTION(float, 1, 3, fmaxf(x, y) * y);
  INSTRUCTION(float, 1, 3, float(double(x) * 1.1));
  INSTRUCTION(float, 1, 3, __shfl_xor_sync(~0u, x, 1));
  INSTRUCTION(float, 1, 3, (__syncthreads(), x + y));
  INSTRUCTION(float, 1, 3, (__threadfence(), x + y));
  INSTRUCTION(half, 1.f, .5f, __hfma(x, y, y));
  INSTRUCTION(double, 1, .5, x * y + y);
  INSTRUCTION(double, 1, 3, y / x + 1);
  INSTRUCTION(double, 1, 3, sqrt(x) + y);
  INSTRUCTION(int, 1, 3, x * x + y);
  INSTRUCTION(int, 1, 3, (x >> 3) ^ (x + y));
  INSTRUCTION(int, 1, 3, __popc(x) + y);
  INSTRUCTION(int, 1, 3, x / y + 99999);
  INSTRUCTION(int, 1, 99999, y / x + 3);
  INSTRUCTION(int, 1, 3, __reduce_add_sync(~0u, x) + threadIdx.x);
  INSTRUCTION(int, 1, 3, __match_any_sync(~0u, x));
  INSTRUCTION(int, 1, 3, __match_any_sync(~0u, x & y) + threadIdx.x);
  INSTRUCTION(Long, 1, 3, x * x + y);
  INSTRUCTION(Long, 1, 3, x / y + 99999);
  INSTRUCTION(Long, 1, 3, x / y + (1LL << 40));
}

// Multiply-adds with three registers each, on data whose bits change, as real arithmetic has. Each
// round of 64 may also load from shared memory.
template <int kLoads>
__global__ void multiply_adds(int rounds) {
  __shared__ volatile float table[1024];
  float a[8], b[8], sums[64] = {};
  for (int i = 0; i < 8; ++i) a[i] = scramble(threadIdx.x + 999 * i) * 1e-9f, b[i] = __sinf(a[i]);
  for (int i = threadIdx.x; i < 1024; i += blockDim.x) table[i] = __sinf(i);
  __syncthreads();
#pragma unroll 4
  for (int round = 0; round < rounds; ++round) {
    for (int i = 0; i < kLoads; ++i) (i % 2 ? a : b)[i / 2 % 8] = table[threadIdx.x + 32 * i];
    for (int i = 0; i < 64; ++i) sums[i] += a[i / 8] * b[i % 8];
  }
  for (const float sum : sums) {
    if (sum == 12345.f) sink = 1;
  }
}

template <int kLoads>
void mixture() {
  printf("64 multiply-adds and %2d shared loads: %.1f cycles of a multiprocessor\n", kLoads,
         gpu_us([] { multiply_adds<kLoads><<<kBlocks, 256>>>(20'000); }) * cycles_per_us / 20'000 / 16);
}

// Each warp has `kChains` products under way, on data whose bits change.
template <int kChains, class T, class Step>
__global__ void products(int rounds, Step step) {
  T sums[kChains][4] = {};
  const unsigned a = scramble(threadIdx.x) & 0xb7ffb7ff, b = scramble(a) & 0xb7ffb7ff;
#pragma unroll 8
  for (int round = 0; round < rounds; ++round) {
    for (auto& d : sums) step(d, a, b);
  }
  for (auto& d : sums) {
    if (d[0] + d[1] + d[2] + d[3] == T(12345)) sink = 1;
  }
}

template <class T, class Step>
void product(const char* name, Step step) {
  const auto cycles = [](auto time) { return (time(1024) - time(512)) * cycles_per_us / 512; };
  printf("%-44s %5.2f cycles of a multiprocessor, latency %.0f\n", name,
         cycles([&](int rounds) { return gpu_us([&] { products<4, T><<<kSms, 512>>>(rounds, step); }); }) / 64,
         cycles([&](int rounds) { return gpu_us([&] { products<1, T><<<1, 32>>>(rounds, step); }); }));
}
#define PRODUCT(T, bind, form, operands)                                                        \
  product<T>("mma." form, [] __device__(T(&d)[4], unsigned a, unsigned b) {                     \
    asm volatile("mma.sync.aligned." form " " operands ";"                                      \
                 : bind(d[0]), bind(d[1]), bind(d[2]), bind(d[3])                               \
                 : "r"(a), "r"(b), "d"(__hiloint2double(a, b)));                                \
  })

void tensor_cores() {
#define FOUR "{%0, %1, %2, %3}"
#define WIDE ", {%4, %5, %5, %4}, {%5, %4}, "
#define NARROW ", {%4, %5}, {%5}, "
  PRODUCT(float, "+f", "m16n8k16.row.col.f32.f16.f16.f32", FOUR WIDE FOUR);
  PRODUCT(float, "+f", "m16n8k8.row.col.f32.f16.f16.f32", FOUR NARROW FOUR);
  PRODUCT(int, "+r", "m16n8k16.row.col.f16.f16.f16.f16", "{%0, %1}" WIDE "{%0, %1}");
  PRODUCT(float, "+f", "m16n8k16.row.col.f32.bf16.bf16.f32", FOUR WIDE FOUR);
  PRODUCT(float, "+f", "m16n8k8.row.col.f32.tf32.tf32.f32", FOUR WIDE FOUR);
  PRODUCT(float, "+f", "m16n8k4.row.col.f32.tf32.tf32.f32", FOUR NARROW FOUR);
  PRODUCT(int, "+r", "m16n8k32.row.col.s32.s8.s8.s32", FOUR WIDE FOUR);
  PRODUCT(int, "+r", "m16n8k16.row.col.s32.s8.s8.s32", FOUR NARROW FOUR);
  PRODUCT(int, "+r", "m8n8k16.row.col.s32.s8.s8.s32", "{%0, %1}, {%4}, {%5}, {%0, %1}");
  PRODUCT(double, "+d", "m8n8k4.row.col.f64.f64.f64.f64", "{%0, %1}, {%6}, {%6}, {%0, %1}");
  product<int>("movmatrix", [] __device__(int(&d)[4], unsigned a, unsigned) {
    asm volatile("movmatrix.sync.aligned.m8n8.trans.b16 %0, %1;" : "=r"(d[0]) : "r"(d[0] + a));
  });
  product<int>("ldmatrix.x4", [] __device__(int(&d)[4], unsigned, unsigned) {
    __shared__ uint4 rows[64];
    asm volatile("ldmatrix.sync.aligned.m8n8.x4.shared.b16 " FOUR ", [%4];"
                 : "=r"(d[0]), "=r"(d[1]), "=r"(d[2]), "=r"(d[3])
                 : "l"(__cvta_generic_to_shared(rows + threadIdx.x % 32 + (d[0] & 32))));
  });
}

void host() {
  int value = 0;
  void* block = nullptr;
  printf("an empty kernel between events: %.2f us\n", gpu_us([] { nothing<<<1, 32>>>(); }));
  printf("each of 20 that are queued: %.2f us\n", gpu_us([] { for (int i = 0; i < 20; ++i) nothing<<<1, 32>>>(); }) / 20);
#define HOST(rounds, work) printf("%-100s %8.2f us\n", #work, wall_us(rounds, [&] { work; }))
  HOST(2000, (nothing<<<1, 32>>>()));
  HOST(2000, (nothing<<<1, 32>>>(), cudaDeviceSynchronize()));
  HOST(2000, (nothing<<<1, 32>>>(), cudaMemcpy(&value, memory, 4, cudaMemcpyDeviceToHost)));
  HOST(2000, (nothing<<<1, 32>>>(), cudaMemcpy(memory, &value, 4, cudaMemcpyHostToDevice)));
  HOST(2000, (nothing<<<1, 32>>>(), cudaMemcpy(memory, memory + 64, 4, cudaMemcpyDeviceToDevice)));
  HOST(2000, (nothing<<<1, 32>>>(), cudaMemsetAsync(memory, 0, 4)));
  HOST(200, (cudaMalloc(&block, 4096), cudaFree(block)));
  HOST(50, (cudaMalloc(&block, 16 << 20), cudaFree(block)));
  HOST(200, (cudaMallocAsync(&block, 4096, 0), cudaFreeAsync(block, 0)));
  HOST(50, (cudaMallocAsync(&block, 4096, 0), cudaFreeAsync(block, 0), cudaDeviceSynchronize()));
  HOST(50, (cudaMallocHost(&block, 4096), cudaFreeHost(block)));
  size_t room = 0;
  cudaStream_t stream;
  cudaEvent_t event;
  HOST(200, cudaMemGetInfo(&room, &room));
  HOST(200, (cudaStreamCreate(&stream), cudaStreamDestroy(stream)));
  HOST(200, (cudaEventCreate(&event), cudaEventRecord(event), cudaEventDestroy(event)));
  std::vector<char> pageable(16 << 20);
  cudaMallocHost(&block, 16 << 20);
  HOST(10, cudaMemcpy(pageable.data(), memory, 16 << 20, cudaMemcpyDeviceToHost));
  HOST(10, cudaMemcpy(block, memory, 16 << 20, cudaMemcpyDeviceToHost));
}

void blocks() {
  for (const int threads : {32, 128, 256, 1024}) {
    printf("starting a block of %4d: %.1f cycles of a multiprocessor\n", threads,
           gpu_us([&] { nothing<<<kSms * 2000, threads>>>(); }) * cycles_per_us / 2000);
  }
  for (const int threads : {128, 256, 1024}) {
    const int waves = 200;
    printf("a block of %4d that waits 2000 cycles holds its place for %.0f\n", threads,
           gpu_us([&] { spin<<<kSms * 2048 / threads * waves, threads>>>(2000); }) * cycles_per_us / waves);
  }
}

__global__ void chase(const unsigned* next, unsigned at, int rounds) {
  for (int round = 0; round < rounds; ++round) at = next[at];
  if (at == 1) sink = 1;
}

void latencies() {
  for (const size_t bytes : {size_t{16} << 10, size_t{8} << 20, size_t{256} << 20}) {
    std::vector<unsigned> order(bytes / 128), next(bytes / 4);
    std::iota(order.begin(), order.end(), 0);
    std::shuffle(order.begin(), order.end(), std::mt19937(1));
    for (size_t i = 0; i < order.size(); ++i) next[32 * order[i]] = 32 * order[(i + 1) % order.size()];
    cudaMemcpy(memory, next.data(), bytes, cudaMemcpyHostToDevice);
    const bool is_large = bytes > 64 << 20;
    const int rounds = is_large ? 10'000 : 65'536;
    size_t turn = 0;
    const double us = gpu_us([&] {
      chase<<<1, 1>>>((unsigned*)memory, 32 * order[is_large ? rounds * turn++ : 0], rounds);
    });
    printf("a load within %6zu KB takes %.0f cycles\n", bytes >> 10, us * cycles_per_us / rounds);
  }
  cudaMemset(memory, 0, kBytes);
  int* cells = (int*)memory;
  instruction<int>("shared load", 0, 0, [] __device__(int x, int y) {
    __shared__ volatile int table[1024];
    return table[x & y];
  });
  const auto add = [=] __device__(int x, int y) { return atomicAdd(cells + (x & y), y); };
  printf("an atomic's result takes %.0f cycles\n", gpu_us([&] { chain<<<1, 1>>>(4096, 0, 0, add); }) * cycles_per_us / 4096);
}

void bandwidths() {
  float4* wide = (float4*)memory;
  float* words = (float*)memory;
  for (const unsigned mb : {16, 32, 1024}) {
    const unsigned mask = (mb << 16) - 1, word_mask = (mb << 18) - 1;
    const auto rate = [&](const char* name, double bytes, auto step) {
      printf("%4u MB, %-28s %6.0f GB/s\n", mb, name, bytes * kThreads * 240 / full_us(240, step) / 1000);
    };
    rate("reads", 16, [=] __device__(unsigned id, int i) {
      const float4 v = __ldcg(wide + ((id + i * kThreads) & mask));
      return v.x + v.y + v.z + v.w;
    });
    rate("writes", 16, [=] __device__(unsigned id, int i) {
      return wide[(id + i * kThreads) & mask] = {1, 2, 3, float(id)}, 0.f;
    });
    rate("sectors read at random", 32, [=] __device__(unsigned id, int i) {
      return __ldcg(words + (scramble(id + i * kThreads) & word_mask));
    });
    rate("sectors written at random", 32, [=] __device__(unsigned id, int i) {
      return words[scramble(id + i * kThreads) & word_mask] = 1, 0.f;
    });
    rate("sectors added to at random", 32, [=] __device__(unsigned id, int i) {
      return atomicAdd(words + (scramble(id + i * kThreads) & word_mask), 1), 0.f;
    });
    rate("sectors added to in a row", 4, [=] __device__(unsigned id, int i) {
      return atomicAdd(words + ((id + i * kThreads) & word_mask), 1), 0.f;
    });
    for (const unsigned stride : {2, 8, 16, 32}) {
      printf("stride %2u: ", stride);
      rate("sectors read", std::min(32u, 4 * stride), [=] __device__(unsigned id, int i) {
        return __ldcg(words + (((id + i * kThreads) * stride) & word_mask));
      });
      printf("stride %2u: ", stride);
      rate("sectors written", std::min(32u, 4 * stride), [=] __device__(unsigned id, int i) {
        return words[((id + i * kThreads) * stride) & word_mask] = 1, 0.f;
      });
    }
  }
  for (const int count : {1, 8}) {
    const auto read = [=] __device__(unsigned id, int i) {
      const float4 v = __ldcg(wide + id + i * 1024 * count);
      return v.x + v.y + v.z + v.w;
    };
    printf("each of %d lone blocks reads %.1f bytes a cycle\n", count,
           16384.0 * 128 / cycles_per_us / gpu_us([&] { repeat<8><<<count, 1024>>>(128, read); }));
  }
  // Where latency gives way to bandwidth: each warp has one request in flight.
  for (const int warps : {2, 8, 16, 32, 64}) {
    const int threads = kSms * warps * 32;
    const auto cycles = [&](auto step) {
      return gpu_us([&] { repeat<1><<<2 * kSms, warps * 16>>>(240, step); }) * cycles_per_us / 240;
    };
    printf("%2d warps: a round of 4 bytes takes %.0f cycles, and of 16 bytes %.0f\n", warps,
           cycles([=] __device__(unsigned id, int i) { return words[id + i * threads]; }),
           cycles([=] __device__(unsigned id, int i) {
             const float4 v = wide[id + i * threads];
             return v.x + v.y + v.z + v.w;
           }));
  }
}

__constant__ float constants[4096];

__global__ void local_array(int rounds, int spread) {
  float array[32];
  for (int i = 0; i < 32; ++i) array[i] = i;
  for (int round = 0; round < rounds; ++round) array[(round * 7 + threadIdx.x % spread) % 32] += 1;
  if (array[rounds % 32] == 12345.f) sink = 1;
}

void near_memories() {
  const float* words = (float*)memory;
  for (const unsigned stride : {0, 1, 2, 4, 8, 9, 16, 32, 33, 36, 40, 257}) {
    printf("L1, lanes %3u words apart: %.2f cycles\n", stride, sm_cycles(512, [=] __device__(unsigned id, int i) {
             return __ldca(words + id % 32 * stride + i % 8 * 32 + (i >> 3 & 1) * 256);
           }));
  }
  for (const unsigned stride : {0, 1, 8}) {
    printf("L1, 16-byte lanes %u apart: %.2f cycles\n", stride, sm_cycles(512, [=] __device__(unsigned id, int i) {
             const float4 v = __ldca((const float4*)words + id % 32 * stride + i % 16 * 32);
             return v.x + v.y + v.z + v.w;
           }));
  }
  for (const unsigned different : {1, 4, 32}) {
    printf("constant memory, %2u addresses: %.2f cycles\n", different, sm_cycles(256, [=] __device__(unsigned id, int i) {
             return constants[(id & (different - 1)) + i % 64];
           }));
  }
  for (const int threads : {128, 1024}) {
    for (const int spread : {1, 4, 32}) {
      printf("local memory, blocks of %4d, %2d indices: %.2f cycles to load and store\n", threads, spread,
             gpu_us([&] { local_array<<<kBlocks, threads>>>(1024, spread); }) * cycles_per_us / 1024 / (threads / 16));
    }
  }
}

template <class T>
void atomics(const char* type) {
  T* cells = (T*)memory;
  for (const unsigned count : {1, 4, 8, 32, 256, 4096}) {
    for (const unsigned apart : {1, 8, 32}) {
      if (count == 1 && apart != 1) continue;
      const double us = full_us(2, [=] __device__(unsigned id, int i) {
        return atomicAdd(cells + (scramble(id + i * kThreads) & (count - 1)) * apart, T(id)), 0.f;
      });
      printf("%s atomics on %4u addresses, %2u apart: %.3f cycles a lane\n", type, count, apart, us * cycles_per_us / 2 / kThreads);
    }
  }
  const auto each_warp = [&](const char* name, auto step) {
    printf("%s atomics, %s: %.2f cycles a warp\n", type, name, full_us(8, step) * cycles_per_us / 8 / (kThreads / 32));
  };
  each_warp("one fixed address", [=] __device__(unsigned id, int) { return atomicAdd(cells, T(id)), 0.f; });
  each_warp("from lane 0", [=] __device__(unsigned id, int) { return id % 32 == 0 && (atomicAdd(cells, T(id)), false); });
  each_warp("an address for each lane", [=] __device__(unsigned id, int) { return atomicAdd(cells + id % 32, T(id)), 0.f; });
  for (const unsigned count : {1, 4, 32}) {
    const auto add = [=] __device__(unsigned id, int i, T amount) {
      __shared__ T bins[256];
      return atomicAdd(bins + (id & (count - 1)) + i % 8 * 32, amount), 0.f;
    };
    printf("%s atomics on %2u shared addresses: %.1f cycles a warp, and %.1f to add 1\n", type, count,
           sm_cycles(32, [=] __device__(unsigned id, int i) { return add(id, i, T(id)); }),
           sm_cycles(32, [=] __device__(unsigned id, int i) { return add(id, i, 1); }));
  }
}

__global__ void compare_and_swap(int* cell) {
  for (int seen = *cell, old = ~seen; old != seen;) old = seen, seen = atomicCAS(cell, old, old + 1);
}
__global__ void single_file(volatile int* turn) {
  while (*turn != blockIdx.x) {
  }
  __threadfence();
  turn[32] = turn[32] + 1;
  __threadfence();
  *turn = (blockIdx.x + 1) % gridDim.x;
}

// Each round loads some words, works on them, and stores some.
template <int kLoads, int kStores, int kAdds>
__global__ void rounds_of(const float* __restrict__ in, float* __restrict__ out) {
  const int threads = gridDim.x * blockDim.x;
  int at = blockIdx.x * blockDim.x + threadIdx.x;
  float sums[4] = {};
#pragma unroll 1
  for (int round = 0; round < 64; ++round, at = (at + 17 * threads) & ((2 << 20) - 1)) {
    for (int i = 0; i < kLoads; ++i) sums[i % 4] += __ldcg(in + at + i * 4096);
#pragma unroll
    for (int i = 0; i < kAdds; ++i) sums[i % 4] = sums[i % 4] * sums[(i + 1) % 4] + 1;
    for (int i = 0; i < kStores; ++i) out[at + i * 4096] = sums[i % 4];
  }
  if (sums[0] + sums[1] + sums[2] + sums[3] == 12345.f) sink = 1;
}

template <int kLoads, int kStores, int kAdds>
void few_warps() {
  printf("a round of %2d loads from L2, %3d multiply-adds and %2d stores, with 1, 4, 8, 16 and 32 warps:", kLoads, kAdds, kStores);
  for (const int warps : {1, 4, 8, 16, 32}) {
    const auto work = [&] { rounds_of<kLoads, kStores, kAdds><<<kSms, 32 * warps>>>((float*)memory, (float*)memory + (3 << 20)); };
    printf(" %.0f", (gpu_us(work) - 3) * cycles_per_us / 64);
  }
  printf(" cycles\n");
}

__global__ void print() { printf("%s", ""); }
__global__ void allocate() { free(malloc(16)); }

// A loop whose body has so many instructions.
template <int kInstructions>
__global__ void long_code(int rounds, float y) {
  float a = threadIdx.x, b = a + 1, c = a + 2, d = a + 3;
  for (int round = 0; round < rounds; ++round) {
#pragma unroll
    for (int i = 0; i < kInstructions / 4; ++i) a = a * y + b, b = b * y + c, c = c * y + d, d = d * y + a;
  }
  if (a + b + c + d == 12345.f) sink = 1;
}

template <int kInstructions>
void code_size() {
  const int rounds = (1 << 18) / kInstructions;
  printf("a loop of %5d instructions, with 1 and 8 blocks of 128: %.2f and %.2f cycles of a multiprocessor each\n", kInstructions,
         gpu_us([&] { long_code<kInstructions><<<kSms, 128>>>(rounds, .5f); }) * cycles_per_us / (4 << 18),
         gpu_us([&] { long_code<kInstructions><<<kSms * 8, 128>>>(rounds, .5f); }) * cycles_per_us / (32 << 18));
}

// What orders memory, other rare instructions, and events.
void rarities() {
  using Long = long long;
  INSTRUCTION(Long, 1, 3, max(x ^ 5, y) ^ x);
  INSTRUCTION(float, 1, 3, (__threadfence_system(), x + y));
  INSTRUCTION(int, 1, 3, __fns(x | 0x111, 0, y) + x);
  int* words = (int*)memory;
#define ORDERED(code)                                                                        \
  instruction<int>(code, 0, 0, [=] __device__(int x, int y) {                                \
    asm volatile(code : "+r"(x) : "l"(words + blockIdx.x * 1024 + threadIdx.x) : "memory");  \
    return x;                                                                                \
  })
  ORDERED("st.relaxed.gpu.b32 [%1], %0;");
  ORDERED("st.release.gpu.b32 [%1], %0;");
  ORDERED("st.release.sys.b32 [%1], %0;");
  printf("every warp reads one word past L1: %.2f cycles each\n",
         full_us(100, [=] __device__(unsigned, int) { return float(*(volatile int*)words); }) * cycles_per_us / (100 * kThreads / 32));
  code_size<1024>(), code_size<4096>(), code_size<8192>(), code_size<16384>(), code_size<32768>();

  cudaEvent_t timed, plain;
  cudaEventCreate(&timed);
  cudaEventCreateWithFlags(&plain, cudaEventDisableTiming);
  HOST(2000, (nothing<<<1, 32>>>()));
  HOST(2000, (nothing<<<1, 32>>>(), cudaEventRecord(timed)));
  HOST(2000, (nothing<<<1, 32>>>(), cudaEventRecord(plain)));
}

int main() {
  cudaMalloc(&memory, kBytes + (64 << 20));
  cudaMemset(memory, 0, kBytes);
  cycles_per_us = 2e7 / gpu_us([] { spin<<<kSms, 32>>>(20'000'000); });
  cudaDeviceProp gpu;
  cudaGetDeviceProperties(&gpu, 0);
  printf("%s, CUDA %d: %.0f cycles in a microsecond\n", gpu.name, CUDART_VERSION, cycles_per_us);
  host();
  blocks();
  instructions();
  mixture<0>(), mixture<8>(), mixture<16>();
  latencies();
  bandwidths();
  few_warps<1, 0, 0>(), few_warps<4, 0, 0>(), few_warps<16, 0, 0>(), few_warps<1, 4, 0>();
  few_warps<1, 16, 0>(), few_warps<16, 16, 0>(), few_warps<1, 0, 128>(), few_warps<1, 0, 512>();
  near_memories();
  atomics<int>("int");
  atomics<float>("float");
  cudaMemset(memory, 0, 4);
  printf("blocks in single file: %.0f cycles each\n", gpu_us([] { single_file<<<256, 1>>>((int*)memory); }) * cycles_per_us / 256);
  for (const int count : {32, 1024}) {
    const auto each = [&](auto work) { return gpu_us(work) * cycles_per_us / count; };
    printf("%d lone threads: %.0f cycles for each to swap one word\n", count, each([&] { compare_and_swap<<<count, 1>>>((int*)memory); }));
    printf("%d warps: %.0f cycles for each to print, and %.0f to allocate\n", count,
           each([&] { print<<<count, 32>>>(); }), each([&] { allocate<<<count, 32>>>(); }));
  }
  rarities();
  tensor_cores();
  printf("%s\n", cudaGetErrorString(cudaDeviceSynchronize()));
}
