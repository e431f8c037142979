// Cooperative groups and CUB.
#include "engine/conformance/notation.hpp"

namespace clinic::engine::conformance {
namespace {

constexpr std::string_view kCollectivePrelude = R"(
#include <cooperative_groups.h>
#include <cooperative_groups/reduce.h>
#include <cooperative_groups/scan.h>
#include <cub/block/block_adjacent_difference.cuh>
#include <cub/block/block_discontinuity.cuh>
#include <cub/block/block_exchange.cuh>
#include <cub/block/block_histogram.cuh>
#include <cub/block/block_load.cuh>
#include <cub/block/block_merge_sort.cuh>
#include <cub/block/block_radix_sort.cuh>
#include <cub/block/block_reduce.cuh>
#include <cub/block/block_scan.cuh>
#include <cub/block/block_shuffle.cuh>
#include <cub/block/block_store.cuh>
#include <cub/warp/warp_merge_sort.cuh>
#include <cub/warp/warp_reduce.cuh>
#include <cub/warp/warp_scan.cuh>
#include <cuda/atomic>

namespace cg = cooperative_groups;
using namespace cub;

template <unsigned size> __device__ auto tile() {
  return cg::tiled_partition<size>(cg::this_thread_block());
}
template <unsigned size> __device__ unsigned tile_exchange(unsigned x) {
  __shared__ unsigned cells[256];
  const auto group = tile<size>();
  for (int round = 0; round < 2; ++round) {
    cells[threadIdx.x] = x;
    group.sync();
    x = 3 * x + cells[threadIdx.x ^ (size - 1)];
    group.sync();
  }
  return x;
}
template <class Primitive, int groups> __device__ auto& storage() {
  __shared__ typename Primitive::TempStorage all[groups];
  return all[threadIdx.x / (256 / groups)];
}
template <class T, int lanes> __device__ T warp_sum(T x) {
  using Reduce = WarpReduce<T, lanes>;
  const T sum = Reduce(storage<Reduce, 256 / lanes>()).Sum(x);
  return threadIdx.x % lanes == 0 ? sum : T();
}
template <class T, int lanes> __device__ T warp_scan(T x) {
  using Scan = WarpScan<T, lanes>;
  Scan(storage<Scan, 256 / lanes>()).InclusiveSum(x, x);
  return x;
}
template <class T, BlockReduceAlgorithm algorithm> __device__ T block_sum(T x) {
  using Reduce = BlockReduce<T, 256, algorithm>;
  const T sum = Reduce(storage<Reduce, 1>()).Sum(x);
  return threadIdx.x == 0 ? sum : T();
}
template <class T, BlockScanAlgorithm algorithm> __device__ T block_scan(T x) {
  using Scan = BlockScan<T, 256, algorithm>;
  Scan(storage<Scan, 1>()).ExclusiveSum(x, x);
  return x;
}
template <class T> __device__ T block_sort(T x, T y, T& second) {
  using Sort = BlockRadixSort<T, 256, 2>;
  T keys[] = {x, y};
  Sort(storage<Sort, 1>()).Sort(keys);
  second = keys[1];
  return keys[0];
}
template <class T> __device__ T block_stripe(T x, T y, T& second) {
  using Exchange = BlockExchange<T, 256, 2>;
  T items[] = {x, y};
  Exchange(storage<Exchange, 1>()).BlockedToStriped(items, items);
  second = items[1];
  return items[0];
}
template <class T> __device__ int block_heads(T x) {
  using Flag = BlockDiscontinuity<T, 256>;
  T items[] = {x};
  int heads[1];
  Flag(storage<Flag, 1>()).FlagHeads(heads, items, [](T p, T q) { return p != q; });
  return heads[0];
}
template <class T> __device__ T block_differences(T x) {
  using Difference = BlockAdjacentDifference<T, 256>;
  T items[] = {x}, results[1];
  Difference(storage<Difference, 1>()).SubtractLeft(items, results, [](T p, T q) { return p - q; });
  return results[0];
}
template <class T> __device__ T block_rotate(T x) {
  using Shuffle = BlockShuffle<T, 256>;
  Shuffle(storage<Shuffle, 1>()).Rotate(x, x, 5);
  return x;
}
template <class Sort, int groups> __device__ int merge_sort(int x, int y, int& second) {
  int keys[] = {x, y};
  Sort(storage<Sort, groups>()).Sort(keys, [](int p, int q) { return p < q; });
  second = keys[1];
  return keys[0];
}
template <BlockHistogramAlgorithm algorithm> __device__ unsigned histogram(unsigned x) {
  using Histogram = BlockHistogram<unsigned char, 256, 1, 256, algorithm>;
  __shared__ unsigned counts[256];
  unsigned char items[] = {(unsigned char)x};
  Histogram(storage<Histogram, 1>()).Histogram(items, counts);
  __syncthreads();
  return counts[threadIdx.x];
}
template <BlockLoadAlgorithm load, BlockStoreAlgorithm store> __device__ unsigned copied(unsigned x) {
  using Load = BlockLoad<unsigned, 256, 2, load>;
  using Store = BlockStore<unsigned, 256, 2, store>;
  __shared__ __align__(16) unsigned from[512], to[512];
  from[threadIdx.x] = x, from[256 + threadIdx.x] = ~x;
  __syncthreads();
  unsigned items[2];
  Load(storage<Load, 1>()).Load(from, items, 500, 7u);
  items[1] += items[0];
  Store(storage<Store, 1>()).Store(to, items);
  __syncthreads();
  return to[2 * (255 - threadIdx.x) + 1];
}

// Threads past the end hold what nothing wrote.
template <BlockReduceAlgorithm algorithm> __device__ unsigned ragged_sum(unsigned x) {
  using Reduce = BlockReduce<unsigned, 256, algorithm>;
  unsigned item;
  if (threadIdx.x < 77) item = x;
  const unsigned sum = Reduce(storage<Reduce, 1>()).Sum(item, 77);
  return threadIdx.x == 0 ? sum : 0;
}
__device__ unsigned segment_sum(unsigned x, bool head) {
  using Reduce = WarpReduce<unsigned>;
  const unsigned sum = Reduce(storage<Reduce, 8>()).HeadSegmentedSum(x, head);
  return head ? sum : 0;
}
// With a number of lanes that is no power of two, CUB goes through shared memory.
__device__ unsigned seven_lanes(unsigned x, unsigned& second) {
  using Reduce = WarpReduce<unsigned, 7>;
  using Scan = WarpScan<unsigned, 7>;
  if (threadIdx.x % 32 >= 7) return 0;
  Scan(storage<Scan, 8>()).InclusiveSum(x, second);
  const unsigned sum = Reduce(storage<Reduce, 8>()).Sum(x);
  return threadIdx.x % 32 == 0 ? sum : 0;
}
// The total is the same however the threads happen to be coalesced.
__device__ unsigned coalesced_total(unsigned x) {
  __shared__ unsigned total;
  if (threadIdx.x == 0) total = 0;
  cg::this_thread_block().sync();
  if (x % 3 != 0) {
    const auto group = cg::coalesced_threads();
    const unsigned sum = cg::reduce(group, x, cg::plus<unsigned>());
    if (group.thread_rank() == 0) cuda::atomic_ref<unsigned, cuda::thread_scope_block>(total) += sum;
  }
  cg::this_thread_block().sync();
  return total;
}
)";

constexpr Family kCollectives[] = {
    {"tile<{4,32}>().{shfl,shfl_xor}", "u64 = u64 count", "$(x, y % 4)"},
    {"tile<{4,32}>().{shfl_up,shfl_down}", "f64 = f64", "$(x, 3)"},
    {"tile<{8,32}>().{any,all,ballot}", "u32 = ~pred"},
    {"tile<{8,32}>().match_any", "u32 = ~u32"},
    {"tile<8>().{thread_rank,meta_group_rank,meta_group_size}", "u32 = u32", "$()"},
    {"cg::this_{grid,thread_block}().{thread_rank,size}", "u64 = u32", "$()"},
    {"cg::{plus,less,greater,bit_xor}", "u32 = u32", "cg::reduce(tile<32>(), x, $<unsigned>())"},
    {"cg::{plus,greater}", "u64 = u64", "cg::reduce(tile<16>(), x, $<Word>())", kExact, "wide"},
    {"cg::plus", "f32 = f32", "cg::reduce(tile<32>(), x, $<float>())", kAnyNan, "float"},
    {"cg::{inclusive,exclusive}_scan", "u32 = u32", "$(tile<32>(), x)"},
    {"tile<{64,128}>()", "u32 = u32", "cg::reduce($, x, cg::plus<unsigned>())"},
    {"cg::inclusive_scan", "u32 = u32", "$(tile<128>(), x)", kExact, "several-warps"},
    {"tile_exchange<{8,64}>", "u32 = u32"},
    {"tile<64>().shfl", "u32 = u32", "$(x, 40)"},
    {"cg::tiled_partition", "u32 = u32", "$(cg::this_thread_block(), 8).thread_rank()"},
    {"cg::binary_partition", "u32 = pred u32",
     "cg::reduce($(tile<32>(), x), y, cg::plus<unsigned>())"},
    {"cg::labeled_partition", "u32 = ~s32", "$(tile<32>(), x).thread_rank()"},
    {"warp_{sum,scan}", "u32 = u32", "$<unsigned, 32>(x)"},
    {"warp_{sum,scan}", "u64 = u64", "$<Word, 8>(x)", kExact, "wide"},
    {"warp_{sum,scan}", "f32 = f32", "$<float, 32>(x)", kAnyNan, "float"},
    {"warp_{sum,scan}", "f64 = f64", "$<double, 16>(x)", kAnyNan, "double"},
    {"BLOCK_REDUCE_{WARP_REDUCTIONS,RAKING,RAKING_COMMUTATIVE_ONLY}", "u32 = u32",
     "block_sum<unsigned, $>(x)"},
    {"BLOCK_REDUCE_WARP_REDUCTIONS", "f32 = s16", "block_sum<float, $>(x)", kExact, "float"},
    {"BLOCK_SCAN_{RAKING,RAKING_MEMOIZE,WARP_SCANS}", "u32 = u32", "block_scan<unsigned, $>(x)"},
    {"block_{sort,stripe}", "s32 s32 = s32 s32", "$(x, y, second)"},
    {"block_heads", "s32 = ~s32"},
    {"{block_differences,block_rotate,coalesced_total}", "u32 = u32"},
    {"BlockMergeSort", "s32 s32 = s32 s32", "merge_sort<$<int, 256, 2>, 1>(x, y, second)"},
    {"WarpMergeSort", "s32 s32 = s32 s32", "merge_sort<$<int, 2>, 8>(x, y, second)"},
    {"BLOCK_HISTO_{SORT,ATOMIC}", "u32 = u32", "histogram<$>(x)"},
    {"{DIRECT,VECTORIZE,TRANSPOSE,WARP_TRANSPOSE}", "u32 = u32",
     "copied<BLOCK_LOAD_$, BLOCK_STORE_$>(x)"},
    {"BLOCK_REDUCE_{WARP_REDUCTIONS,RAKING}", "u32 = u32", "ragged_sum<$>(x)", kExact, "ragged"},
    {"segment_sum", "u32 = u32 pred"},
    {"seven_lanes", "u32 u32 = u32", "$(x, second)"},
};

}  // namespace

Suite collective_calls() {
  Suite suite = call_suite("collectives", std::string(kCollectivePrelude), kCollectives);
  suite.batch_size = 30;  // or their shared memory would not fit one block
  return suite;
}

}  // namespace clinic::engine::conformance
