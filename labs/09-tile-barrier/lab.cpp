#include <cmath>

#include "lab/author.hpp"

namespace clinic::lab {
namespace {

constexpr float kLargest = 1e12F;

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

Maker product(int m, int n, int k, Numbers numbers) {
  return [=](Setup& setup) {
    const int rows = std::min(m, kDistinctRows);
    const std::vector<float> a = numbers(setup, rows * k);
    const std::vector<float> b = numbers(setup, k * n);
    std::vector<float> c;
    std::vector<double> errors;
    for (int at = 0; at < rows * n; ++at) {
      double sum = 0;
      double magnitude = 0;
      for (int i = 0; i < k; ++i) {
        const double term = double{a[at / n * k + i]} * b[i * n + at % n];
        sum += term;
        magnitude += std::abs(term);
      }
      c.push_back(static_cast<float>(sum));
      errors.push_back(rounding_bound(k, magnitude));
    }
    setup.input("a", repeated(a, m * k));
    setup.input("b", b);
    setup.output("c", repeated(c, m * n)).per_row(n).tolerance(repeated(errors, m * n));
    setup.scalar("m", m);
    setup.scalar("n", n);
    setup.scalar("k", k);
  };
}

// The last blocks may hang over c by any amount.
Maker ragged(int k, Numbers numbers) {
  return [=](Setup& setup) {
    Random& random = setup.random();
    const int side = setup.shape().block.x;
    const auto within = [&](int blocks) {
      return blocks * side - random.pick({0, side - 1, random.between(0, side - 1)});
    };
    const int m = within(setup.shape().grid.y);
    product(m, within(setup.shape().grid.x), k, numbers)(setup);
  };
}

void cases(Plan& plan) {
  Random& random = plan.random();
  const auto shape = [&](int side, int most) {
    return Shape{{random.between(1, most), random.between(1, most)}, {side, side}};
  };
  plan.reported({{3, 3}, {3, 3}}, product(8, 8, 8, none_zero));

  for (const Shape& launch : ordinary_shapes(random, Blocks::squares)) {
    const int side = launch.block.x;
    plan.ordinary(launch, ragged(random.between(side + 1, 3 * side), exact));
  }
  // One tile, two and three, each full, nearly full and nearly empty.
  for (const int side : {1, 2, 3, 5, 6}) {
    for (int k = 1; k <= 3 * side + 1; ++k) {
      plan.edge(shape(side, 1), ragged(k, rounded));
      plan.edge(shape(side, 3), ragged(k, rounded));
    }
  }
  for (const Shape& launch : edge_shapes(random, Blocks::squares)) {
    const int side = launch.block.x;
    // Rows of whole float4s, over two tiles, or else less than one tile.
    plan.edge(launch, ragged(side / 4 * 4 + 4, rounded));
    if (random.one_in(3)) plan.edge(launch, ragged(random.between(1, side), rounded));
    if (launch.grid.count() == 1) plan.edge(launch, product(side, side, side + 1, none_zero));
  }
  plan.edge({1, {32, 32}}, product(32, 32, 65, rounded));
  plan.edge({1, {32, 32}}, product(32, 2, 390, exact));  // Its rows of a outgrow shared memory.
  plan.edge({1, {4, 4}}, product(4, 3, 1101, exact));    // Too long to load at once.
  plan.edge({{1, blocks_for(kLongSide, 5)}, {5, 5}}, product(kLongSide, 1, 1, exact));
  plan.edge({blocks_for(kLongSide, 5), {5, 5}}, product(1, kLongSide, 1, exact));

  for (const int side :
       {16, random.between(12, 15), random.between(17, 21), random.between(22, 32)}) {
    const int k =
        side == 16 ? 64 : std::max(64 / side * side - 1, 2 * side);  // Ragged, if it can be.
    const Dim3 grid = side == 16 ? Dim3(2, 2) : random.pick({Dim3(1), Dim3(2), Dim3(1, 2)});
    const int spare = side == 16 ? 0 : random.between(1, 3);
    const int bytes = 8 * side * k;
    for (const Limit& limit :
         {block_reads("a", bytes), block_reads("b", bytes), busiest_accesses(1000)}) {
      plan.budget({grid, {side, side}},
                  product(grid.y * side - spare, grid.x * side - spare, k, exact), limit);
    }
  }
  plan.scale({{23, 19}, {5, 5}}, {{97, 89}, {16, 16}},
             [](Setup& setup) { ragged(setup.blocks() > 1000 ? 100 : 7, exact)(setup); });
}

const Registration kLab({
    .id = "09-tile-barrier",
    .title = "It passes its tests",
    .kernel = {"multiply", "const float* a, const float* b, float* c, int m, int n, int k"},
    .bug = Kind::race,
    .budget = "with a side of 12 or more and k from 2 * side to 64, a block reads at most 8 * side "
              "* k bytes of a and as many of b, and no thread makes over 1,000 accesses to global "
              "and shared memory.",
    .cases = cases,
    .teaches = Lesson::missing_barrier,
    .ranges = {{"blockDim.x", 1, 32},
               {"a", -kLargest, kLargest},
               {"b", -kLargest, kLargest},
               {"m", 1},
               {"n", 1},
               {"k", 1}},
});

}  // namespace
}  // namespace clinic::lab
