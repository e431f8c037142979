#include <cmath>

#include "lab/author.hpp"

namespace clinic::lab {
namespace {

constexpr int kTile = 16;
constexpr float kLargest = 65504;

using Numbers = std::vector<float> (*)(Setup& setup, int count);
std::vector<float> none_zero(Setup& setup, int count) { return setup.eighths(count); }
std::vector<float> exact(Setup& setup, int count) { return setup.eighths(count, 8); }
std::vector<float> rounded(Setup& setup, int count) { return setup.reals(count, kLargest); }

// The rows of a repeat after this many, and so those of c do: a large product costs the host
// little.
constexpr int kDistinctRows = 67;

template <class T>
std::vector<T> repeated(std::vector<T> values, int count) {
  const int period = static_cast<int>(values.size());
  values.resize(count);
  for (int i = period; i < count; ++i) values[i] = values[i - period];
  return values;
}

// The numbers become the nearest halves too, so that the oracle has what the kernel has.
std::vector<Half> to_halves(std::vector<float>& numbers) {
  std::vector<Half> halves;
  for (float& number : numbers) number = halves.emplace_back(Half::nearest(number)).value();
  return halves;
}

// A tensor core lines terms up by their exponents, and a subnormal half has the least normal one.
double size_in_sum(float number) { return number == 0 ? 0 : std::max(std::abs(number), 0x1p-14F); }

Maker product(int m, int n, int k, Numbers numbers) {
  return [=](Setup& setup) {
    const int rows = std::min(m, kDistinctRows);
    std::vector<float> a = numbers(setup, rows * k);
    std::vector<float> b = numbers(setup, k * n);
    setup.input("a", repeated(to_halves(a), m * k));
    setup.input("b", to_halves(b));
    std::vector<float> c;
    std::vector<double> errors;
    for (int at = 0; at < rows * n; ++at) {
      const float* row = &a[static_cast<std::size_t>(at / n) * k];
      const float* column = &b[static_cast<std::size_t>(at % n) * k];
      double sum = 0;
      double magnitude = 0;
      for (int i = 0; i < k; ++i) {
        sum += double{row[i]} * column[i];
        magnitude += size_in_sum(row[i]) * size_in_sum(column[i]);
      }
      c.push_back(static_cast<float>(sum));
      // Tensor cores cut bits off where a float rounds. Even adding four terms at a time, with no
      // bit to spare, they make six cuts of two roundings each: three roundings a term.
      errors.push_back(rounding_bound(3 * k, magnitude));
    }
    setup.output("c", repeated(c, m * n)).per_row(n).tolerance(repeated(errors, m * n));
    setup.scalar("m", m);
    setup.scalar("n", n);
    setup.scalar("k", k);
  };
}

// The last blocks may hang over c by any number of warps.
Maker ragged(int steps, Numbers numbers) {
  return [=](Setup& setup) {
    const auto [grid, block] = setup.shape();
    const auto side = [&](int blocks, int warps) {
      return kTile * (blocks * warps - setup.random().between(0, warps - 1));
    };
    const int m = side(grid.y, block.y);
    product(m, side(grid.x, block.x / 32), kTile * steps, numbers)(setup);
  };
}

void cases(Plan& plan) {
  Random& random = plan.random();
  const auto any_block = [&] {
    const int wide = random.pick({32, 64, 128});
    return Dim3(wide, random.between(1, 4));
  };
  plan.reported({1, {32, 2}}, product(32, 16, 64, none_zero));

  plan.ordinary({1, 32}, product(16, 16, 32, none_zero));
  for (int i = 0; i < 100; ++i) {
    const Shape shape{{random.between(1, 2), random.between(1, 2)}, any_block()};
    plan.ordinary(shape, ragged(random.between(1, 4), exact));
  }
  // Every way for the three sides to be equal or to differ.
  for (const int down : {1, 2, 3}) {
    for (const int across : {1, 2, 3}) {
      for (int steps = 1; steps <= 7; ++steps) {
        plan.edge({{across, down}, 32}, ragged(steps, steps == 2 ? none_zero : rounded));
      }
    }
  }
  for (const int wide : {32, 64, 128}) {
    for (int high = 1; high <= 4; ++high) {
      plan.edge({1, {wide, high}}, product(kTile, kTile, 48, rounded));
      plan.edge({1, {wide, high}}, product(kTile * high, wide / 2, 32, none_zero));
      plan.edge({{2, 2}, {wide, high}}, ragged(random.between(1, 3), rounded));
    }
  }
  plan.edge({{1, 70}, 32}, ragged(1, exact));
  plan.edge({70, 32}, ragged(1, exact));
  plan.edge({1, {64, 2}}, product(32, 32, 4112, exact));  // Its indices outgrow 16 bits.

  for (const Dim3& block : {Dim3(32), any_block(), Dim3(128, 4)}) {
    for (const int steps : {8, random.between(9, 32)}) {
      plan.budget({1, block}, ragged(steps, exact), busiest_instructions(8 * kTile * steps));
    }
  }
  plan.scale({{9, 11}, {128, 3}}, {{23, 25}, {128, 4}},
             [](Setup& setup) { ragged(setup.blocks() > 200 ? 6 : 2, exact)(setup); });
}

const Registration kLab({
    .id = "31-tensor-tile",
    .title = "Right only when square",
    .kernel = {"tensor_product", "const half* a, const half* b, float* c, int m, int n, int k"},
    .bug = Kind::wrong_result,
    .budget = "with k from 128 to 512, no thread runs more than 8 * k instructions.",
    .cases = cases,
    .ranges = {{"blockDim.x", 32, 128, true},
               {"blockDim.y", 1, 4},
               {"a", -kLargest, kLargest},
               {"b", -kLargest, kLargest},
               {"m", kTile},
               {"n", kTile},
               {"k", kTile}},
    .least_arch = 80,
});

}  // namespace
}  // namespace clinic::lab
