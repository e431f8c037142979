// Each kernel is named for its bottleneck, and a comment with that name marks the line to blame.
// With an argument, the program does one of the things at the end instead.
#include <cstdio>
#include <string>

constexpr int kCount = 1 << 23;
__constant__ float table[1024];

__device__ int id() { return blockIdx.x * blockDim.x + threadIdx.x; }

__global__ void bandwidth(const float4* in, float4* out) {
  out[id()] = in[id()];  // bandwidth
}

__global__ void uncoalesced(const float* in, float* out) {
  float value = in[id()];
  out[id() % 2048 * 2048 + id() / 2048] = value;  // uncoalesced
}

__global__ void bank_conflicts(float* out) {
  __shared__ volatile float tile[256 * 8];
  float sum = 0;
  tile[threadIdx.x] = 1;
  __syncthreads();
  for (int i = 0; i < 64; ++i) sum += tile[threadIdx.x * 8];  // bank_conflicts
  out[id()] = sum;
}

__global__ void contention(const float* in, float* out) {
  atomicAdd(out, in[id()]);  // contention
}

__global__ void local_memory(const float* in, float* out) {
  float bins[64] = {};
  for (int i = 0; i < 64; ++i) {
    bins[(i * 7 + threadIdx.x) % 64] += 1;  // local_memory
  }
  out[id()] = bins[int(in[id()]) % 64];
}

__global__ void few_blocks(const float* in, float* out) {
  for (int i = threadIdx.x; i < 1 << 18; i += blockDim.x) out[i] = in[i];  // few_blocks
}

__global__ void block_starts(float* out) { out[id()] = 1; }

__global__ void uneven_blocks(float* out) {
  float value = id();
  if (blockIdx.x == 0) {
    for (int i = 0; i < 20'000; ++i) value = value * value + 1;  // uneven_blocks
  }
  out[id()] = value;
}

__global__ void occupancy(const float* in, float* out) {
  extern __shared__ float unused[];
  for (int i = id(); i < 1 << 22; i += gridDim.x * blockDim.x) out[i] = in[i];  // occupancy
}

__global__ void idle_lanes(float* out) {
  float a = id(), b = 1, c = 2;
  if (threadIdx.x % 32 == 0) {
#pragma unroll
    for (int i = 0; i < 200; ++i) a = a * a + 1, b = b * b + a, c = c * c + b;  // idle_lanes
  }
  out[id()] = c;
}

__global__ void double_precision(float* out) {
  double value = id();
#pragma unroll
  for (int i = 0; i < 400; ++i) value = value * value + 0.5;  // double_precision
  out[id()] = value;
}

__global__ void warp_calls(float* out) {
  float sum = 0;
  for (int i = 0; i < 16; ++i) sum += table[threadIdx.x + i];  // warp_calls
  out[id()] = sum;
}

__global__ void single_file(int* turn) {
  while (atomicAdd(turn, 0) < blockIdx.x) continue;  // single_file
  atomicAdd(turn, 1);
}

__global__ void latency(float* out) {
  __nanosleep(50'000);  // latency
  out[id()] = 1;
}

__global__ void launches() {}

// All blocks meet here, so a sample cannot leave any out.
__global__ void meets(int* arrived, float* out) {
  float value = id();
  for (int i = 0; i < 4000; ++i) value = value * value + 1;
  out[id()] = value;
  __syncthreads();
  if (threadIdx.x > 0) return;
  atomicAdd(arrived, 1);
  while (atomicAdd(arrived, 0) < gridDim.x) continue;
}

__global__ void meets_often(int* arrived) {
  for (int round = 1; round <= 20; ++round) {
    atomicAdd(arrived, 1);
    while (atomicAdd(arrived, 0) < round * gridDim.x) continue;
  }
}

__global__ void writes_slowly(int* out) {
  int value = id();
  for (int i = 0; i < 300; ++i) value = value * value + 1;
  out[id()] = value & 1023;
}

__global__ void looks_up(const int* places, float* out) { out[id()] = table[places[id()]]; }

template <int kFactor>
__global__ void strided(const float* in, float* out, int stride, int turn) {
  out[id()] = kFactor * in[(id() * stride + 32 * turn) % kCount];
}

int main(int argc, char** argv) {
  float *in, *out;
  cudaMalloc(&in, kCount * sizeof(float));
  cudaMalloc(&out, kCount * sizeof(float));
  cudaMemset(in, 0, kCount * sizeof(float));
  const std::string task = argc > 1 ? argv[1] : "";
  if (task == "meet") meets<<<264, 256>>>((int*)in, out);
  if (task == "rounds") meets_often<<<64, 1>>>((int*)in);
  if (task == "repeat") {
    for (int i = 0; i < 500; ++i) writes_slowly<<<kCount / 256, 256>>>((int*)in);
    looks_up<<<64, 256>>>((int*)in, out);
    puts("repeated");
    return 1;
  }
  if (task == "vary") {
    for (const int shared : {0, 150'000, 150'000}) {
      cudaFuncSetAttribute(occupancy, cudaFuncAttributeMaxDynamicSharedMemorySize, 150'000);
      occupancy<<<8192, 128, shared>>>(in, out);
    }
    for (int i = 0; i < 400; ++i) strided<1><<<kCount / 256, 256>>>(in, out, i < 200 ? 1 : 8, i);
    strided<2><<<1, 32>>>(in, out, 1, 0);
  }
  if (task == "stray") bandwidth<<<kCount / 1024 + 1, 256>>>((float4*)in, (float4*)out);
  if (task == "refused") launches<<<1, 2048>>>();
  if (!task.empty()) return 0;

  bandwidth<<<kCount / 1024, 256>>>((float4*)in, (float4*)out);
  uncoalesced<<<2048, 256>>>(in, out);
  bank_conflicts<<<528, 256>>>(out);
  contention<<<256, 256>>>(in, out);
  local_memory<<<132, 128>>>(in, out);
  few_blocks<<<1, 256>>>(in, out);
  block_starts<<<30'000, 32>>>(out);
  uneven_blocks<<<1056, 32>>>(out);
  cudaFuncSetAttribute(occupancy, cudaFuncAttributeMaxDynamicSharedMemorySize, 150'000);
  occupancy<<<132, 128, 150'000>>>(in, out);
  idle_lanes<<<1056, 256>>>(out);
  double_precision<<<1056, 256>>>(out);
  warp_calls<<<264, 256>>>(out);
  single_file<<<64, 1>>>((int*)in);
  latency<<<1056, 256>>>(out);
  for (int i = 0; i < 3; ++i) launches<<<1, 32>>>();
}
