#include <cmath>

#include "lab/author.hpp"

namespace clinic::lab {
namespace {

using Row = std::span<float>;
using Change = std::function<void(Row, Random&)>;

constexpr float kLargest = 1e6;
constexpr double kRounding = 0x1p-24;

// How far the logarithm of a term can be off. `__expf(x)` is within 2 + 1.173 |x| ulp, which with
// the subtraction is under 4 + 4 |x| roundings. Four more of the maximum allow for a change of base
// or a logarithm of the sum. A column may add one addition and one rescaling, and the end a
// division.
double drift(double score, double top, int cols) {
  if (std::isinf(score)) return 0;
  return kRounding * (4 * (top - score) + 4 * std::abs(top) + 6 * cols + 8);
}

// A row starts as numbers from -1 to 1, which `change` makes into its scores.
Maker rows(int cols, const Change& change) {
  return [=](Setup& setup) {
    std::vector<float> scores = setup.reals(setup.blocks() * cols);
    std::vector<float> probs;
    std::vector<double> errors;
    for (auto first = scores.begin(); first != scores.end(); first += cols) {
      const Row row(first, cols);
      change(row, setup.random());
      const double top = std::ranges::max(row);
      double sum = 0;
      double sum_drift = 0;
      for (const float score : row) {
        sum += std::exp(score - top);
        sum_drift += std::exp(score - top) * drift(score, top, cols);
      }
      for (const float score : row) {
        const double prob = std::exp(score - top) / sum;
        probs.push_back(static_cast<float>(prob));
        // The last term allows for terms that are flushed to zero.
        errors.push_back(prob * std::expm1(drift(score, top, cols) + sum_drift / sum) + 1e-30);
      }
    }
    setup.input("scores", scores);
    setup.scalar("cols", cols);
    setup.output("probs", probs).per_row(cols).tolerance(errors);
  };
}

float& one_of(Row row, Random& random) {
  return row[random.between(0, static_cast<int>(row.size()) - 1)];
}

Change around(float level) {
  return [=](Row row, Random& /*random*/) {
    for (float& score : row) score = std::clamp(level + 4 * score, -kLargest, kLargest);
  };
}

void any_level(Row row, Random& random) {
  around(random.pick<float>({0, 0, 30, -30, 100, -120, 800, -800, 2000}))(row, random);
}

// As a bias for position does, it climbs by a half with each column.
void rising(Row row, Random& /*random*/) {
  float bias = 2000 - static_cast<float>(row.size()) / 2;
  for (float& score : row) score += bias += 0.5F;
}

// A maximum that misses this one score is too low by more than even a double can bear.
void spike(Row row, Random& random) { one_of(row, random) += 900; }

void masked(Row row, Random& random) {
  any_level(row, random);
  const float& kept = one_of(row, random);
  const int one_in = random.pick({1, 2, 5});
  for (float& score : row) {
    if (&score != &kept && random.one_in(one_in)) score = -INFINITY;
  }
}

void cases(Plan& plan) {
  Random& random = plan.random();
  plan.reported({1, 32}, rows(4096, rising));

  plan.ordinary({1, 32}, rows(4, around(100)));
  for (int i = 0; i < 90; ++i) {
    const int block = random.pick({32, 32, 64, 64, 96, 128, 256});
    const int cols = random.between(2, 3 * block);
    plan.ordinary({random.between(1, 3), block}, rows(cols, any_level));
  }
  for (int block = 32; block <= 1024; block += 32) {
    plan.edge({1, block}, rows(block + random.between(-31, 31), any_level));
  }
  for (const int block : {32, 96}) {
    for (const int cols : telling_sizes(block, 200)) {
      for (const Change change : {spike, masked, rising}) plan.edge({2, block}, rows(cols, change));
    }
  }
  for (const float level : {-kLargest, -9e5F, 9e5F, kLargest}) {
    plan.edge({2, 64}, rows(random.between(40, 90), around(level)));
  }
  plan.edge({100, 64}, rows(70, spike));
  plan.edge({4, 1024}, rows(1030, spike));

  for (const int block : {32, whole_warps(random, 64, 512), 1024}) {
    const int cols = random.between(1100, 1500);
    plan.budget({1, block}, rows(cols, any_level), busiest_accesses(200 + 8 * cols / block));
  }
  plan.scale({300, 64}, {8200, 256}, rows(150, masked));
}

const Registration kLab({
    .id = "28-softmax",
    .title = "Too large to be likely",
    .kernel = {"softmax", "const float* scores, int cols, float* probs"},
    .bug = Kind::wrong_result,
    .budget = "no thread makes more than 200 + 8 * cols / blockDim.x accesses to global and shared "
              "memory together.",
    .cases = cases,
    .ranges = {{"blockDim", 32, 1024}, {"scores", -INFINITY, kLargest}, {"cols", 1}},
});

}  // namespace
}  // namespace clinic::lab
