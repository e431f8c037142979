// Random kernels from a grammar in which no sentence has a race or undefined behaviour.
#include <fmt/format.h>

#include <algorithm>
#include <span>

#include "engine/conformance/notation.hpp"
#include "support/random.hpp"

namespace clinic::engine::conformance {
namespace {

constexpr int kKernels = 200;

// In a production, `$` and a letter stand for: e an unsigned expression, v a variable, k a
// constant, c a condition, and statements: s for any threads, l inside a loop, w for all the lanes
// of `mask`, b for the whole block.
using Productions = std::span<const std::string_view>;

constexpr std::string_view kVariables[] = {"t.u0",   "t.u1",   "t.u2",  "t.u3",
                                           "t.wide", "t.tiny", "t.half"};
constexpr std::string_view kLeaves[] = {
    "unsigned($v)",  "unsigned($v)", "unsigned($v)", "unsigned($v)",     "$k",
    "thread_rank()", "threadIdx.y",  "blockIdx.x",   "t.list[t.u1 % 5]", "table[t.u2 % 4]",
};

// Floats come from integers and use the _rn intrinsics, so that none is NaN and none is fused.
constexpr std::string_view kExpressions[] = {
    "($e + $e)",
    "($e - $e)",
    "($e * $e + $e)",
    "($e ^ $e)",
    "($e & ~$e | $e)",
    "($e << $e % 32)",
    "($e >> $e % 32)",
    "unsigned(int($e) >> $e % 32)",
    "($e / ($e % 1000 + 1))",
    "unsigned(int($e) / int($e % 99 + 1))",
    "unsigned(int($e) % int($e % 99 + 1))",
    "unsigned(t.wide * $e >> 29)",
    "unsigned(t.wide / ($e | 1))",
    "unsigned((long long)(t.wide) >> $e % 64)",
    "unsigned(short($e) * (signed char)($e))",
    "unsigned(min(int($e), int($e)))",
    "max($e, $e)",
    "($c ? $e : $e)",
    "unsigned(__popc($e) + __clz($e))",
    "__umulhi($e, $e)",
    "__byte_perm($e, $e, $e & 0x7777)",
    "__float_as_uint(__fmaf_rn(int($e), $e, short($e)))",
    "__float_as_uint(__fdiv_rn(int($e), __fadd_rn($e, 1)))",
    "unsigned(sqrtf($e))",
    "unsigned(__double2loint(__dmul_rn(sqrt(double($e)), (long long)(t.wide))))",
    "descend($e, $e % 4)",
    "swapped({$e, short($e)}).first",
};

constexpr std::string_view kConditions[] = {
    "$e % 2 == 0",
    "$e % 5 != 0",
    "$e < $e",
    "int($e) >= int($e)",
    "thread_rank() % 32 < $k % 32",
    "float($e) > $e",
    "($c && $c)",
    "($c || $c)",
};

constexpr std::string_view kAssignments[] = {
    "$v += $e;",
    "$v ^= $e;",
    "$v = $v * 3u + $e;",
    "t.wide = t.wide * 0x100000001b3 + $e;",
    "t.list[$e % 5] += $e;",
    "stir(t.u3, $e);",
};

constexpr std::string_view kStatements[] = {
    "$s $s",
    "if ($c) { $s }",
    "if ($c) { $s } else { $s }",
    "for (unsigned i = 0, n = $e % 4; i < n; ++i) { t.u0 += i; $l $s }",
    "{ unsigned left = $e % 3; do { $s $l } while (left-- > 0); }",
    "switch ($e % 5) { case 0: $s case 1: $s break; case 3: $s break; default: $s }",
    "[&] { if ($c) return; $s }();",
    "$f(t);",
    "atomicAdd(&totals[$e % 4], $e);",
};

constexpr std::string_view kLoopStatements[] = {"$s", "if ($c) break;", "if ($c) continue;"};

constexpr std::string_view kWarpStatements[] = {
    "$s $w",
    "$v ^= __shfl_sync(mask, $e, some_lane(mask, $e));",
    "t.wide += __shfl_sync(mask, t.wide, some_lane(mask, $e));",
    "$v += __ballot_sync(mask, $c);",
    "$v += __any_sync(mask, $c) + 2u * __all_sync(mask, $c);",
    "$v ^= __match_any_sync(mask, $e % 4);",
    "$v += __reduce_add_sync(mask, $e);",
    ("{ const bool go = $c; const unsigned both = mask, yes = __ballot_sync(both, go);"
     " if (go) { const unsigned mask = yes; $w } else { const unsigned mask = both & ~yes; $w } }"),
    ("for (unsigned n = $e % 4, live = mask; live = __ballot_sync(live, n > 0), n > 0; --n) {"
     " const unsigned mask = live; $w }"),
    ("board[thread_rank()] = $e; __syncwarp(mask);"
     " $v += board[thread_rank() / 32 * 32 + some_lane(mask, $e)]; __syncwarp(mask);"),
};

// The threads that share `board` in a warp statement have finished with it when the block next
// does.
constexpr std::string_view kBlockStatements[] = {
    "$s $b",
    "$w $w",
    "$w $b",
    ("__syncthreads(); board[thread_rank()] = $e; __syncthreads();"
     " $v ^= board[$e % block_size()]; __syncthreads();"),
    "$v += __syncthreads_count($c);",
    "if (__syncthreads_or($c && $c)) { $b } else { $b }",
    "for (unsigned round = 0; round < 1 + blockIdx.x % 3; ++round) { $b }",
    "__syncthreads(); $v += totals[$e % 4]; __syncthreads();",
    "$v += block_total($e);",
    ("if (mask == ~0u) { $v += __shfl_xor_sync(mask, $e, $k % 32) + __shfl_up_sync(mask, $e, $k % "
     "8, 8)"
     " + __shfl_down_sync(mask, $e, $k % 16, 16); }"),
};

// No function here calls itself: after a recursion that diverges, ptxas 13.0 may go on to a shuffle
// or a barrier without bringing the warp together.
constexpr std::string_view kRandomPrelude = R"(
struct State {
  unsigned u0, u1, u2, u3;
  unsigned long long wide;
  signed char tiny;
  unsigned short half;
  unsigned list[5];
};
struct Pair { unsigned first; short second; };

__constant__ unsigned table[4] = {3, 0x80000001, 77777, 0xfffffff0};
__shared__ unsigned board[1024];
__shared__ unsigned totals[4];
__device__ unsigned block_size();
__device__ unsigned thread_rank();

__device__ void stir(unsigned& into, unsigned x) { into = (into << 5 | into >> 27) ^ x; }
__device__ Pair swapped(Pair p) { return {p.first << 16 ^ p.second, short(p.first >> 16)}; }
template <int room = 3> __device__ unsigned descend(unsigned x, unsigned depth) {
  if (depth == 0) return x;
  return x % 2 ? descend<room - 1>(x / 2, depth - 1) * 3 + x : descend<room - 1>(x + 7, depth - 1) ^ x;
}
template <> __device__ unsigned descend<0>(unsigned x, unsigned) { return x; }
__device__ unsigned some_lane(unsigned mask, unsigned x) {
  return __fns(mask, 0, 1 + x % __popc(mask));
}
__device__ unsigned block_total(unsigned x) {
  const unsigned rank = thread_rank();
  __syncthreads();
  board[rank] = x;
  for (unsigned stride = 1; stride < block_size(); stride *= 2) {
    __syncthreads();
    if (rank % (2 * stride) == 0 && rank + stride < block_size()) board[rank] += board[rank + stride];
  }
  __syncthreads();
  x = board[0];
  __syncthreads();
  return x;
}
)";

constexpr std::string_view kBody = R"(
  State t{unsigned(a), unsigned(a >> 32), unsigned(b), unsigned(c), d, (signed char)(b >> 40), 9, {1, 2}};
  const unsigned mask = ~0u >> (32 - min(32u, block_size() - thread_rank() / 32 * 32));
  for (unsigned i = thread_rank(); i < 4; i += block_size()) totals[i] = i;
  __syncthreads();
  $b
  $b
  $b
  $b
  __syncthreads();
  out[0] = t.wide;
  out[1] = totals[thread_rank() % 4];
  const Word rest[] = {t.u0, t.u1, t.u2, t.u3, Word(t.tiny), t.half};
  for (const Word part : rest) out[1] = out[1] * 0x100000001b3 + part;
  for (const Word part : t.list) out[1] = out[1] * 0x100000001b3 + part;)";

class Writer {
 public:
  explicit Writer(int seed) : random_(seed, "kernel"), seed_(seed) {}

  Probe kernel() {
    Probe probe{.name = fmt::format("kernel-{}", seed_),
                .operands = std::vector<Operand>(4, {Scalar::u64}),
                .results = {Scalar::u64, Scalar::u64}};
    for (; functions_ < 2; ++functions_) {
      probe.definitions += fmt::format("__device__ void {}(State& t) {{ {} }}\n",
                                       function_name(functions_), fill("$s if ($c) return; $s", 2));
    }
    probe.body = fill(kBody, 4);
    probe.shape.grid = random_.pick<sim::Dim3>({1, 3, {2, 2}});
    probe.shape.block =
        random_.pick<sim::Dim3>({1, 7, 32, 33, 64, 100, 256, {5, 7}, {16, 8}, {3, 3, 33}});
    return probe;
  }

 private:
  [[nodiscard]] std::string function_name(int index) const {
    return fmt::format("helper_{}_{}", seed_, index);
  }

  std::string fill(std::string_view production, int depth) {
    std::string text;
    for (std::size_t i = 0; i < production.size(); ++i) {
      text += production[i] == '$' ? derive(production[++i], depth) : std::string{production[i]};
    }
    return text;
  }

  std::string choose(Productions productions, int depth) {
    return fill(productions[random_.next() % productions.size()], depth);
  }

  // An expression's depth starts afresh in each statement, at no more than kExpressionDepth.
  std::string derive(char symbol, int depth) {
    constexpr int kExpressionDepth = 2;
    const int inner = std::min(depth, kExpressionDepth) - 1;
    switch (symbol) {
      case 'v': return choose(kVariables, 0);
      case 'k': return fmt::format("{}u", shifted_constant());
      case 'e':
        return inner < 0 || random_.one_in(3) ? choose(kLeaves, 0) : choose(kExpressions, inner);
      case 'c': return inner < 0 ? fill("$e % 3 == 0", 0) : choose(kConditions, inner);
      case 'f':
        return functions_ == 0 ? "[](State&) {}"
                               : function_name(random_.between(0, functions_ - 1));
      case 'l': return choose(kLoopStatements, depth);
      case 'w': return depth > 0 ? choose(kWarpStatements, depth - 1) : derive('s', 0);
      case 'b': return depth > 0 ? choose(kBlockStatements, depth - 1) : derive('s', 0);
      default:
        return depth > 0 && !random_.one_in(3) ? choose(kStatements, depth - 1)
                                               : choose(kAssignments, kExpressionDepth);
    }
  }

  std::uint32_t shifted_constant() {
    const auto bits = static_cast<std::uint32_t>(random_.next());
    return bits >> random_.between(0, 31);
  }

  support::Random random_;
  int seed_;
  int functions_ = 0;  // defined so far, and so callable
};

}  // namespace

Suite random_kernels() {
  Suite suite{.name = "kernels", .prelude = std::string(kRandomPrelude), .batch_size = 10};
  for (int seed = 1; seed <= kKernels; ++seed) suite.probes.push_back(Writer(seed).kernel());
  return suite;
}

}  // namespace clinic::engine::conformance
