#include <cmath>

#include "lab/author.hpp"

namespace clinic::lab {
namespace {

using Floats = std::vector<float>;

// Every timed size has the same tiles and steps in the solution, and so the same estimate.
constexpr double kReferenceMicroseconds = 32;

Shape sides(int m, int n, int k) { return {{m, n, k}, 1}; }

void add_sides(Setup& setup) {
  const int k = setup.size().z;
  setup.scalar<int>("m", setup.size().x);
  setup.scalar<int>("n", setup.size().y);
  setup.scalar("k", k);
  // Room for a tile of 256 by 256, in steps up to 64 deep.
  setup.block_work(std::uint64_t{2} * 256 * 256 * (k + 64));
}

void rounded(Setup& setup) {
  const int m = setup.size().x;
  const int n = setup.size().y;
  const int k = setup.size().z;
  const Floats a = setup.reals(m * k);
  const Floats b = setup.reals(k * n);
  Floats c;
  std::vector<double> errors;
  for (int row = 0; row < m; ++row) {
    for (int col = 0; col < n; ++col) {
      double sum = 0;
      double magnitude = 0;
      for (int d = 0; d < k; ++d) {
        const double term = double{a[row * k + d]} * b[d * n + col];
        sum += term;
        magnitude += std::abs(term);
      }
      c.push_back(static_cast<float>(sum));
      errors.push_back(rounding_bound(k, magnitude));
    }
  }
  setup.input("a", a);
  setup.input("b", b);
  setup.output("c", c).per_row(n).tolerance(errors);
  add_sides(setup);
}

// A large product must be cheap to know. So the rows of a, and the columns of b, are each one of a
// few vectors, times a signed power of two.
constexpr int kPoolSize = 96;

struct Pooled {
  std::vector<Floats> pool;
  std::vector<int> choices;
  Floats scales;

  // Numbers of 12 bits, which are too many for TF32 or a half, alternate with numbers of 3. Each
  // product has one of each, so sums of up to 512 are exact in any order.
  Pooled(Random& random, int count, int k, int first_long) : pool(kPoolSize) {
    for (Floats& vector : pool) {
      for (int d = 0; d < k; ++d) {
        const int unit = d % 2 == first_long ? 4096 : 8;
        vector.push_back(static_cast<float>(random.between(-unit, unit)) / unit);
      }
    }
    for (int i = 0; i < count; ++i) {
      choices.push_back(random.between(0, kPoolSize - 1));
      scales.push_back(std::ldexp(random.pick({-1.0F, 1.0F}), -random.between(0, 7)));
    }
  }

  [[nodiscard]] float at(int i, int d) const { return scales[i] * pool[choices[i]][d]; }
};

void exact(Setup& setup) {
  const int m = setup.size().x;
  const int n = setup.size().y;
  const int k = setup.size().z;
  const Pooled rows(setup.random(), m, k, 0);
  const Pooled cols(setup.random(), n, k, 1);
  Floats dots;
  for (const Floats& row : rows.pool) {
    for (const Floats& col : cols.pool) {
      dots.push_back(std::inner_product(row.begin(), row.end(), col.begin(), 0.0F));
    }
  }
  const auto matrix = [](int height, int width, const auto& element) {
    Floats numbers(static_cast<std::size_t>(height) * width);
    for (int y = 0; y < height; ++y) {
      for (int x = 0; x < width; ++x) numbers[y * width + x] = element(y, x);
    }
    return numbers;
  };
  const auto product = [&](int y, int x) {
    return rows.scales[y] * cols.scales[x] * dots[rows.choices[y] * kPoolSize + cols.choices[x]];
  };
  setup.input("a", matrix(m, k, [&](int y, int d) { return rows.at(y, d); }));
  setup.input("b", matrix(k, n, [&](int d, int x) { return cols.at(x, d); }));
  setup.output("c", matrix(m, n, product)).per_row(n);
  add_sides(setup);
}

// An answer works through whole tiles however small the matrices are, so most cases have one side
// that crosses a seam, and two that are short.
void cases(Plan& plan) {
  Random& random = plan.random();
  const auto fours = [&](int low, int high) { return 4 * random.between(low / 4, high / 4); };
  plan.reported(sides(40, 68, 36), rounded);

  for (const Shape& size : {sides(16, 16, 16), sides(32, 32, 32), sides(64, 64, 96)}) {
    plan.ordinary(size, rounded);
  }
  for (int i = 0; i < 6; ++i) {
    const int m = random.between(1, 64);
    const int n = fours(4, 128);
    plan.ordinary(sides(m, n, fours(4, 16)), rounded);
  }

  for (const int m : {1, 2, 7, 17, 33, 65}) plan.edge(sides(m, 4, 4), rounded);
  for (const int n : {12, 36, 68, 124, 260}) plan.edge(sides(3, n, 8), rounded);
  for (const int k : {12, 20, 36, 68}) plan.edge(sides(5, 8, k), rounded);
  plan.edge(sides(257, 8, 4), rounded);
  plan.edge(sides(63, 60, 16), rounded);
  plan.edge(sides(129, 132, 12), rounded);

  const int longer = 1536 - fours(4, 28);
  const int shorter = 1408 - fours(4, 28);
  const bool is_tall = random.one_in(2);
  const int m = (is_tall ? longer : shorter) + random.between(0, 3);
  plan.speed(sides(m, is_tall ? shorter : longer, fours(244, 256)), exact, kReferenceMicroseconds);

  // Deeper than the timed case, so that no answer can count on k to fit shared memory.
  plan.scale(sides(9, 12, fours(276, 288)), rounded);
}

const Registration kLab({
    .id = "26-matmul",
    .title = "The matrix product",
    .kernel = {"matmul", "const float* a, const float* b, float* c, int m, int n, int k",
               HostCode::device_pointers},
    .bug = Kind::budget,
    .budget = "the estimated time is at most 1.25 times the reference's.",
    .cases = cases,
    .weights = {.reported = 5, .shapes = 15, .edges = 10, .budget = 65, .scale = 5},
    .teaches = Lesson::reuse,
    .ranges = {{"a", -1, 1}, {"b", -1, 1}, {"m", 1}, {"n", 4}, {"k", 4}},
    .rungs = {{4.3, ""},
              {4, "tiles in shared memory"},
              {2.3, "a column for each thread"},
              {1.75, "a patch for each thread"},
              {1.25, "wide loads and stores"}},
});

}  // namespace
}  // namespace clinic::lab
