#include <cmath>

#include "lab/author.hpp"

namespace clinic::lab {
namespace {

using Row = std::span<float>;
using Change = std::function<void(Row, Random&)>;

constexpr float kLargest = 1e4;

// A row starts as numbers from -1 to 1, which `change` makes into its input.
Maker rows(int cols, const Change& change) {
  return [=](Setup& setup) {
    std::vector<float> x = setup.reals(setup.blocks() * cols);
    std::vector<float> y;
    std::vector<double> errors;
    for (auto first = x.begin(); first != x.end(); first += cols) {
      const Row row(first, cols);
      change(row, setup.random());
      const double mean = std::accumulate(row.begin(), row.end(), 0.0) / cols;
      double variance = 0;
      double farthest = 0;
      for (const float value : row) {
        variance += (value - mean) * (value - mean) / cols;
        farthest = std::max(farthest, std::abs(value - mean));
      }
      const double spread = std::sqrt(variance + 1e-5);
      // With two roundings a column and 32 for merges and fast intrinsics, two passes or Welford's
      // updates lose in proportion to the condition, and a shift by one of the row's numbers to the
      // square of its distance. The one-pass formula loses the square of the condition.
      const double condition = std::sqrt(mean * mean + variance) / spread;
      const double shift = farthest / spread;
      const double error = rounding_bound(2 * cols + 32, condition + 1 + shift * shift);
      for (const float value : row) {
        y.push_back(static_cast<float>((value - mean) / spread));
        errors.push_back(error * (1 + std::abs(y.back())));
      }
    }
    setup.input("x", x);
    setup.scalar("cols", cols);
    setup.output("y", y).per_row(cols).tolerance(errors);
  };
}

Change around(float level, float reach) {
  return [=](Row row, Random& /*random*/) {
    for (float& value : row) value = level + reach * value;
  };
}

void any_scale(Row row, Random& random) {
  const auto reach = random.pick<float>({0.004F, 1, 1, 30, 600, 3000});
  around(reach * random.pick<float>({0, 0, 0.5F, -2}), reach)(row, random);
}

void outlier(Row row, Random& random) {
  row[random.between(0, static_cast<int>(row.size()) - 1)] = random.pick({-8000.0F, 8000.0F});
}

// The mean is some thousands of times the spread.
void huddled(Row row, Random& random) {
  const auto level = random.pick<float>({100, -100, 2000, -9000});
  around(level, level / random.pick<float>({2000, 5000}))(row, random);
}

void cases(Plan& plan) {
  Random& random = plan.random();
  plan.reported({1, 64}, rows(256, outlier));

  plan.ordinary({1, 32}, rows(4, around(0, 1000)));
  for (int i = 0; i < 90; ++i) {
    const int block = random.pick({32, 32, 64, 64, 96, 128, 256});
    const int cols = random.between(2, 3 * block);
    plan.ordinary({random.between(1, 3), block}, rows(cols, any_scale));
  }
  for (int block = 32; block <= 1024; block += 32) {
    plan.edge({1, block}, rows(block + random.between(-31, 31), any_scale));
  }
  plan.edge({1, 32}, rows(8, around(100, 0.02F)));
  for (const int block : {32, 96}) {
    for (const int cols : telling_sizes(block, 200)) {
      for (const Change change : {any_scale, outlier, huddled}) {
        plan.edge({2, block}, rows(cols, change));
      }
    }
  }
  // Only the epsilon keeps these rows from a division by zero.
  for (const float level : {-kLargest, 0.0F, 0.1F, kLargest}) {
    plan.edge({2, 64}, rows(random.between(40, 90), around(level, 0)));
  }
  plan.edge({40, 64}, rows(70, around(0, kLargest)));
  plan.edge({1, 32}, rows(4200, any_scale));

  for (const int block : {32, whole_warps(random, 64, 512), 1024}) {
    const int cols = random.between(1100, 1500);
    plan.budget({1, block}, rows(cols, any_scale), busiest_accesses(200 + 8 * cols / block));
  }
  plan.scale({300, 64}, {8200, 256}, rows(150, any_scale));
}

const Registration kLab({
    .id = "29-layer-norm",
    .title = "A row of zeros",
    .kernel = {"layer_norm", "const float* x, int cols, float* y"},
    .bug = Kind::wrong_result,
    .budget = "no thread makes more than 200 + 8 * cols / blockDim.x accesses to global and shared "
              "memory together.",
    .cases = cases,
    .ranges = {{"blockDim", 32, 1024}, {"x", -kLargest, kLargest}, {"cols", 1}},
});

}  // namespace
}  // namespace clinic::lab
