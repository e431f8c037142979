// Kernels that sort, filter, search and permute.
#include "../harness.cuh"

constexpr int KEYS = 1 << 24;

// The lower index of a bitonic step's pair number `pair`, whose keys lie `gap` apart.
__device__ int lower_of(int pair, int gap) { return 2 * pair - (pair & (gap - 1)); }

__global__ void bitonic_step__plain(int* out, const int* in, int run, int gap) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  int mine = in[i];
  int other = in[i ^ gap];
  bool keeps_less = ((i & run) == 0) == ((i & gap) == 0);
  out[i] = keeps_less ? min(mine, other) : max(mine, other);
}

// Each block sorts one segment, with a thread for every two keys.
constexpr int SEGMENT = 512;

__device__ void bitonic_sort(int* keys) {
  for (int run = 2; run <= SEGMENT; run *= 2) {
    for (int gap = run / 2; gap > 0; gap /= 2) {
      __syncthreads();
      int i = lower_of(threadIdx.x, gap);
      int low = keys[i];
      int high = keys[i + gap];
      if ((low > high) == ((i & run) == 0)) {
        keys[i] = high;
        keys[i + gap] = low;
      }
    }
  }
  __syncthreads();
}

__global__ void sort_segments__global(int* out, const int* in) {
  int first = blockIdx.x * SEGMENT;
  for (int i = threadIdx.x; i < SEGMENT; i += blockDim.x) out[first + i] = in[first + i];
  bitonic_sort(out + first);
}

__global__ void sort_segments__shared(int* out, const int* in) {
  __shared__ int keys[SEGMENT];
  int first = blockIdx.x * SEGMENT;
  for (int i = threadIdx.x; i < SEGMENT; i += blockDim.x) keys[i] = in[first + i];
  bitonic_sort(keys);
  for (int i = threadIdx.x; i < SEGMENT; i += blockDim.x) out[first + i] = keys[i];
}

// Appends the keys below limit to a queue, in any order. The queue is a ring of KEYS places, so a
// launch can be repeated without emptying it.
__global__ void compact__atomic(int* queue, unsigned* tail, const int* in, int limit) {
  int key = in[blockIdx.x * blockDim.x + threadIdx.x];
  if (key < limit) queue[atomicAdd(tail, 1) % KEYS] = key;
}

__global__ void compact__ballot(int* queue, unsigned* tail, const int* in, int limit) {
  __shared__ unsigned kept, block_start;
  if (threadIdx.x == 0) kept = 0;
  __syncthreads();
  int key = in[blockIdx.x * blockDim.x + threadIdx.x];
  int lane = threadIdx.x % 32;
  unsigned votes = __ballot_sync(0xffffffff, key < limit);
  unsigned warp_start = lane == 0 ? atomicAdd(&kept, __popc(votes)) : 0;
  warp_start = __shfl_sync(0xffffffff, warp_start, 0);
  __syncthreads();
  if (threadIdx.x == 0) block_start = atomicAdd(tail, kept);
  __syncthreads();
  unsigned rank = __popc(votes & ((1u << lane) - 1));
  if (key < limit) queue[(block_start + warp_start + rank) % KEYS] = key;
}

__global__ void lower_bound__binary(int* places, const int* keys, const int* sorted, int count) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  int key = keys[i];
  int low = 0, high = count;
  while (low < high) {
    int middle = (low + high) / 2;
    if (sorted[middle] < key) {
      low = middle + 1;
    } else {
      high = middle;
    }
  }
  places[i] = low;
}

__global__ void bit_reverse__scatter(int* out, const int* in, int bits) {
  unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
  out[__brev(i) >> (32 - bits)] = in[i];
}

__global__ void bit_reverse__gather(int* out, const int* in, int bits) {
  unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
  out[i] = in[__brev(i) >> (32 - bits)];
}

int main() {
  constexpr int RANGE = 1 << 30;
  auto keys = random_ints(KEYS, RANGE);
  DeviceArray<int> out(KEYS);
  LAUNCH(bitonic_step__plain, KEYS / 512, 512, out, keys, KEYS / 4, KEYS / 64);
  LAUNCH(sort_segments__global, KEYS / SEGMENT, SEGMENT / 2, out, keys);
  LAUNCH(sort_segments__shared, KEYS / SEGMENT, SEGMENT / 2, out, keys);

  DeviceArray<unsigned> tail(1);
  LAUNCH(compact__atomic, KEYS / 512, 512, out, tail, keys, RANGE / 3);
  tail.clear();
  LAUNCH(compact__ballot, KEYS / 512, 512, out, tail, keys, RANGE / 3);

  constexpr int ENTRIES = 1'000'000;
  constexpr int GAP = RANGE / ENTRIES;
  DeviceArray<int> sorted(ENTRIES, [](int i) { return i * GAP + random_below(GAP); });
  LAUNCH(lower_bound__binary, KEYS / 4 / 256, 256, out, keys, sorted, ENTRIES);

  constexpr int BITS = 24;
  static_assert(1 << BITS == KEYS);
  LAUNCH(bit_reverse__scatter, KEYS / 256, 256, out, keys, BITS);
  LAUNCH(bit_reverse__gather, KEYS / 256, 256, out, keys, BITS);
}
