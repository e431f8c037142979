#include "sim/alu/product.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "sim/alu/operation.hpp"
#include "sim/alu/real.hpp"

namespace clinic::sim::alu {
namespace {

// The terms of a sum are lined up with the one of greatest exponent, and each is cut off so many
// bits after the point. No bit below this power of two is ever kept.
constexpr int kKeptBits = 25;
constexpr int kLeastKeptBit = -158;

// A zero takes no part in lining up, whatever it is multiplied by.
constexpr int kExponentOfZero = -1000;

// A subnormal number keeps the least normal exponent, and a product is not normalised.
int exponent_in_sum(Format format, Word bits) {
  if (format.magnitude(bits) == 0) return kExponentOfZero;
  return std::max(static_cast<int>(format.magnitude(bits) >> format.fraction_bits), 1) -
         format.bias();
}

double two_to_the(int power) { return as_double(static_cast<Word>(power + 1023) << 52); }

struct Factors {
  std::array<double, Product::kMostElements> values;
  std::array<int, Product::kMostElements> exponents;
  bool are_finite = true;

  Factors(Scalar type, std::span<const Word> elements) {
    const Format format = format_of(type);
    const Word used = type == Scalar::tf32 ? ~low_bits(13) : ~Word{0};
    for (std::size_t i = 0; i < elements.size(); ++i) {
      values[i] = widen(format, elements[i] & used);
      exponents[i] = exponent_in_sum(format, elements[i] & used);
      are_finite &= std::isfinite(values[i]);
    }
  }
};

// `terms` products, from those places on, are added to `sum`. Each product is exact in a double.
Word add_terms(Scalar type, Word sum, const Factors& a, unsigned in_a, const Factors& b,
               unsigned in_b, unsigned terms) {
  const Format format = format_of(type);
  const double* x = &a.values[in_a];
  const double* y = &b.values[in_b];
  const double addend = widen(format, sum);
  if (!a.are_finite || !b.are_finite || !std::isfinite(addend)) [[unlikely]] {
    double plain = addend;
    for (unsigned i = 0; i < terms; ++i) plain += x[i] * y[i];
    if (!std::isfinite(plain)) return narrow(format, Rounding::nearest, plain);
  }
  int top = exponent_in_sum(format, sum);
  for (std::size_t i = 0; i < terms; ++i) {
    top = std::max(top, a.exponents[in_a + i] + b.exponents[in_b + i]);
  }
  const int last_bit = std::max(top - kKeptBits, kLeastKeptBit);
  const double scale = two_to_the(-last_bit);
  std::int64_t total = static_cast<std::int32_t>(addend * scale);
  for (std::size_t i = 0; i < terms; ++i) total += static_cast<std::int32_t>(x[i] * y[i] * scale);

  // A float is rounded toward zero, and yet it overflows to infinity. No result is -0.
  const double exact = static_cast<double>(total) * two_to_the(last_bit);
  const bool truncates = type == Scalar::f32 && std::abs(exact) < 0x1p128;
  const Word bits = narrow(format, truncates ? Rounding::zero : Rounding::nearest, exact);
  return format.magnitude(bits) == 0 ? 0 : bits;
}

Word converted(Scalar to, Scalar from, Word bits) {
  return to == from ? bits : narrow(format_of(to), Rounding::nearest, widen(format_of(from), bits));
}

void multiply_reals(const Product& p, const Factors& a, const Factors& b, std::span<Word> sums) {
  const Scalar type = p.c == p.d ? p.c : Scalar::f32;
  for (unsigned row = 0; row < p.m; ++row) {
    for (unsigned column = 0; column < p.n; ++column) {
      Word sum = converted(type, p.c, sums[row * p.n + column]);
      for (unsigned i = 0; i < p.k; i += p.terms) {
        sum = add_terms(type, sum, a, row * p.k + i, b, column * p.k + i, p.terms);
      }
      sums[row * p.n + column] = converted(p.d, type, sum);
    }
  }
}

void multiply_integers(const Product& p, std::span<const Word> a, std::span<const Word> b,
                       std::span<Word> sums) {
  std::array<std::int16_t, Product::kMostElements> x;
  std::array<std::int16_t, Product::kMostElements> y;
  for (std::size_t i = 0; i < a.size(); ++i) x[i] = static_cast<std::int16_t>(extend(p.a, a[i]));
  for (std::size_t i = 0; i < b.size(); ++i) y[i] = static_cast<std::int16_t>(extend(p.b, b[i]));
  for (std::size_t at = 0; at < sums.size(); ++at) {
    std::int32_t dot = 0;
    for (std::size_t i = 0; i < p.k; ++i) dot += x[at / p.n * p.k + i] * y[at % p.n * p.k + i];
    const Exact sum = exact(Scalar::s32, sums[at]) + dot;
    sums[at] = low32(p.saturates ? saturate(Scalar::s32, sum) : static_cast<Word>(sum));
  }
}

// Doubles take one fused multiply-add for each term, in order.
void multiply_doubles(const Product& p, std::span<const Word> a, std::span<const Word> b,
                      std::span<Word> sums) {
  static const std::array kFused{find_operation("fma.rn.f64"), find_operation("fma.rz.f64"),
                                 find_operation("fma.rm.f64"), find_operation("fma.rp.f64")};
  const Operation& fuse = kFused.at(static_cast<std::size_t>(p.rounding)).value();
  Row x;
  Row y;
  Row sum;
  for (unsigned first = 0; first < sums.size(); first += kWarpSize) {
    std::ranges::copy(sums.subspan(first, kWarpSize), sum.begin());
    for (unsigned i = 0; i < p.k; ++i) {
      for (unsigned lane = 0; lane < kWarpSize; ++lane) {
        x[lane] = a[(first + lane) / p.n * p.k + i];
        y[lane] = b[(first + lane) % p.n * p.k + i];
      }
      fuse.run(fuse, sum, {&x, &y, &sum, &sum}, kAllLanes);
    }
    std::ranges::copy(sum, &sums[first]);
  }
}

}  // namespace

void multiply(const Product& product, std::span<const Word> a, std::span<const Word> b,
              std::span<Word> sums) {
  if (product.d == Scalar::s32) return multiply_integers(product, a, b, sums);
  if (product.d == Scalar::f64) return multiply_doubles(product, a, b, sums);
  multiply_reals(product, {product.a, a}, {product.b, b}, sums);
}

}  // namespace clinic::sim::alu
