#include "compile/headers.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cctype>
#include <span>

#include "support/text.hpp"

namespace clinic::compile {
namespace {

using support::contains;

struct Part {
  std::string_view name;
  std::string_view header;
};

// All that device code can use of these is built in, or in the prelude.
constexpr auto kEmptyHeaders = std::to_array<std::string_view>({"stdio.h",
                                                                "stdlib.h",
                                                                "stdint.h",
                                                                "stddef.h",
                                                                "stdbool.h",
                                                                "inttypes.h",
                                                                "math.h",
                                                                "string.h",
                                                                "time.h",
                                                                "limits.h",
                                                                "float.h",
                                                                "assert.h",
                                                                "unistd.h",
                                                                "sys/time.h",
                                                                "sys/types.h",
                                                                "cstdio",
                                                                "cstdlib",
                                                                "cstdint",
                                                                "cstddef",
                                                                "cinttypes",
                                                                "cmath",
                                                                "cstring",
                                                                "ctime",
                                                                "climits",
                                                                "cfloat",
                                                                "cassert",
                                                                "iostream",
                                                                "iomanip",
                                                                "fstream",
                                                                "sstream",
                                                                "string",
                                                                "vector",
                                                                "chrono",
                                                                "random",
                                                                "cuda.h",
                                                                "cuda_runtime.h",
                                                                "cuda_runtime_api.h",
                                                                "device_launch_parameters.h",
                                                                "device_functions.h",
                                                                "device_atomic_functions.h"});

constexpr std::string_view kAlgorithm = R"(#pragma once
namespace std {
template <class T> __device__ constexpr const T& min(const T& a, const T& b) { return b < a ? b : a; }
template <class T> __device__ constexpr const T& max(const T& a, const T& b) { return a < b ? b : a; }
template <class T> __device__ constexpr const T& clamp(const T& v, const T& low, const T& high) {
  return v < low ? low : high < v ? high : v;
}
}
)";

// Each of these takes a while to compile, so `<cub/cub.cuh>` brings only those that are named.
// The whole of it needs a host compiler.
constexpr auto kCubParts = std::to_array<Part>({
    {"BlockAdjacentDifference", "block/block_adjacent_difference"},
    {"BlockDiscontinuity", "block/block_discontinuity"},
    {"BlockExchange", "block/block_exchange"},
    {"BlockHistogram", "block/block_histogram"},
    {"BlockLoad", "block/block_load"},
    {"LoadDirect", "block/block_load"},
    {"BlockMergeSort", "block/block_merge_sort"},
    {"BlockRadixRank", "block/block_radix_rank"},
    {"BlockRadixSort", "block/block_radix_sort"},
    {"BlockReduce", "block/block_reduce"},
    {"BlockScan", "block/block_scan"},
    {"BlockStore", "block/block_store"},
    {"StoreDirect", "block/block_store"},
    {"WarpExchange", "warp/warp_exchange"},
    {"WarpLoad", "warp/warp_load"},
    {"WarpMergeSort", "warp/warp_merge_sort"},
    {"WarpReduce", "warp/warp_reduce"},
    {"WarpScan", "warp/warp_scan"},
    {"WarpStore", "warp/warp_store"},
    {"ThreadLoad", "thread/thread_load"},
    {"ThreadReduce", "thread/thread_reduce"},
    {"ThreadStore", "thread/thread_store"},
});

constexpr auto kTraits = std::to_array<std::string_view>(
    {"is_same",     "is_integral",    "is_floating_point", "is_arithmetic",     "is_signed",
     "is_unsigned", "is_pointer",     "is_const",          "enable_if",         "conditional",
     "common_type", "decay",          "make_signed",       "make_unsigned",     "remove_const",
     "remove_cv",   "remove_pointer", "remove_reference",  "integral_constant", "bool_constant",
     "true_type",   "false_type"});

// A libcu++ header in place of the standard one, if the source uses any of `names` from it.
std::string forwarding_header(std::string_view header, std::span<const std::string_view> names,
                              const SourceText& source) {
  std::string declarations;
  for (const std::string_view name : names) {
    for (const char* suffix : {"", name.starts_with("is_") ? "_v" : "_t"}) {
      const std::string word = std::string(name) + suffix;
      if (source.mentions(word)) declarations += fmt::format("using ::cuda::std::{};\n", word);
    }
  }
  if (declarations.empty()) return {};
  return fmt::format("#pragma once\n#include <cuda/std/{}>\nnamespace std {{\n{}}}\n", header,
                     declarations);
}

std::string cub_header(const SourceText& source) {
  if (!source.mentions("cub") || std::ranges::count(source.words(), "cub") <= 2) return {};
  std::string text;
  for (const auto& [name, header] : kCubParts) {
    if (contains(source.code(), name)) text += fmt::format("#include <cub/{}.cuh>\n", header);
  }
  return text + "#include <cub/thread/thread_operators.cuh>\n#include <cub/util_ptx.cuh>\n";
}

}  // namespace

std::vector<File> stand_in_headers(const SourceText& source) {
  std::vector<File> headers{
      {"algorithm", std::string(kAlgorithm)},
      {"limits", forwarding_header("limits", {{"numeric_limits"}}, source)},
      {"type_traits", forwarding_header("type_traits", kTraits, source)},
      {"cub/cub.cuh", cub_header(source)},
  };
  for (const std::string_view name : kEmptyHeaders) headers.push_back({std::string(name), ""});
  return headers;
}

bool includes_only_basics(const SourceText& source) {
  return std::ranges::all_of(source.includes(), [](const Include& include) {
    return include.name == "algorithm" ||
           std::ranges::find(kEmptyHeaders, include.name) != kEmptyHeaders.end();
  });
}

bool needs_only_basics(const SourceText& source) {
  const auto is_runtime_name = [](std::string_view word) {
    return word.size() > 4 && word.starts_with("cuda") &&
           std::isupper(static_cast<unsigned char>(word[4])) != 0;
  };
  return std::ranges::none_of(source.words(), is_runtime_name) && includes_only_basics(source);
}

}  // namespace clinic::compile
