// What only a compiler writes: parameters, initialised variables and indirect calls.
#include "engine/conformance/notation.hpp"

namespace clinic::engine::conformance {
namespace {

constexpr std::string_view kLanguagePrelude = R"(
using i8 = signed char;
using u8 = unsigned char;
using u16 = unsigned short;
using i64 = long long;

template <class T> __constant__ T in_constant[4] = {T(-128), T(-1), T(127), T(0x8421fedcu)};
template <class T> __device__ T in_global[4] = {T(-128), T(-1), T(127), T(0x8421fedcu)};
template <class T> __device__ i64 constant_load(unsigned i) { return in_constant<T>[i % 4]; }
template <class T> __device__ i64 read_only_load(unsigned i) { return __ldg(&in_global<T>[i % 4]); }
template <class T> __device__ __noinline__ T passed(T x) { return x; }

struct Mixed { i8 tag; short pair[3]; i64 wide; unsigned low : 3; int high : 13; };
__device__ __noinline__ Mixed turned(Mixed m) {
  return {i8(m.wide), {m.pair[2], m.tag, m.pair[0]}, m.pair[1], unsigned(m.high), int(m.low) - 4};
}
__device__ i64 by_value(i64 x) {
  const Mixed m = turned({i8(x), {short(x >> 8), short(x >> 24), 5}, x, unsigned(x >> 40), int(x >> 43)});
  return m.tag + m.pair[1] * 3 + m.pair[2] * 5 + m.wide * 7 + m.low * 11 + m.high * 13;
}

__device__ unsigned twice(unsigned x) { return 2 * x; }
__device__ unsigned square(unsigned x) { return x * x; }
__device__ unsigned (*functions[])(unsigned) = {twice, square};
__device__ unsigned by_pointer(unsigned x) { return functions[x % 2](x); }

struct Base { __device__ virtual unsigned of(unsigned x) const { return x + 1; } };
struct Derived : Base {
  unsigned key = 0x5a5a;
  __device__ unsigned of(unsigned x) const override { return x ^ key; }
};
__device__ unsigned by_virtual(unsigned x) {
  const Base base;
  const Derived derived;
  return passed(x % 3 ? &base : &derived)->of(x);
}

__device__ const char* const words[] = {"warp", "block", "grid"};
__device__ unsigned by_string(unsigned x) { return words[x % 3][x / 3 % 5]; }
__device__ unsigned fibonacci(unsigned n) { return n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2); }
__device__ unsigned by_recursion(unsigned x) { return fibonacci(x % 8); }
)";

constexpr Family kLanguage[] = {
    {"{constant,read_only}_load<{i8,u8,short,u16,int,unsigned,i64}>", "s64 = u32"},
    {"passed<{bool,i8,u8,short,u16,int,unsigned,i64}>", "s64 = s64"},
    {"by_value", "s64 = s64"},
    {"by_{pointer,virtual,string,recursion}", "u32 = u32"},
};

}  // namespace

Suite language_calls() { return call_suite("language", std::string(kLanguagePrelude), kLanguage); }

}  // namespace clinic::engine::conformance
