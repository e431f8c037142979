#include <cmath>

#include "lab/author.hpp"

namespace clinic::lab {
namespace {

constexpr float kLargest = 1e30F;

// Where sums round, each may be off by as much as any order of addition could make it.
void row_sums(Setup& setup, const std::vector<float>& in, bool rounds) {
  const int cols = static_cast<int>(in.size()) / setup.blocks();
  std::vector<float> sums;
  std::vector<double> errors;
  for (int row = 0; row < setup.blocks(); ++row) {
    double sum = 0;
    double magnitude = 0;
    for (const float value : std::span(in).subspan(std::size_t{1} * row * cols, cols)) {
      sum += value;
      magnitude += std::abs(value);
    }
    sums.push_back(static_cast<float>(sum));
    errors.push_back(rounds ? rounding_bound(cols, magnitude) : 0);
  }
  setup.input("in", in);
  setup.scalar("cols", cols);
  setup.output("sums", sums).per_block(1).tolerance(errors);
}

// No value is zero and no sum rounds, so one value dropped or doubled always shows.
Maker exact(int cols) {
  return [=](Setup& setup) { row_sums(setup, setup.eighths(setup.blocks() * cols), false); };
}

Maker rounded(int cols) {
  return [=](Setup& setup) { row_sums(setup, setup.reals(setup.blocks() * cols, kLargest), true); };
}

Maker with_zeros(int cols) {
  return [=](Setup& setup) { row_sums(setup, setup.eighths(setup.blocks() * cols, 8), false); };
}

void ones(Setup& setup) { row_sums(setup, std::vector<float>(setup.threads(), 1), false); }

void cases(Plan& plan) {
  Random& random = plan.random();
  plan.reported({4, 768}, ones);

  plan.ordinary({1, 6}, ones);
  for (const Shape& shape : ordinary_shapes(random, Blocks::one_dimension)) {
    const int block = shape.block.x;
    plan.ordinary(shape, with_zeros(random.pick({block, random.between(block, 3 * block)})));
  }
  for (const Shape& shape : edge_shapes(random, Blocks::one_dimension)) {
    const int block = shape.block.x;
    plan.edge(shape, exact(block + random.pick({0, 1})));
    if (block < 300) plan.edge(shape, rounded(random.between(1, 2 * block)));
  }
  for (const int cols : {1, 2, 513, 999}) plan.edge({1, 1000}, exact(cols));
  for (const int cols : telling_sizes(128, 257)) plan.edge({2, 128}, exact(cols));
  // Too long to hold in the shared array, and the later rows start at every alignment.
  for (const int block : {6, 32, 200}) plan.edge({4, block}, exact(2500 + random.pick({1, 3})));
  plan.edge({1, 64}, exact(kLongSide));

  for (const int block :
       {768, whole_warps(random, 256, 736), whole_warps(random, 800, 992), 1024}) {
    const int grid = random.between(1, 3);
    for (const Limit& limit :
         {block_barriers(64), total_atomics(grid * block / 2), busiest_accesses(128)}) {
      plan.budget({grid, block}, exact(block), limit);
    }
  }
  plan.scale({520, 100}, {10000, 200}, exact(250));
}

const Registration kLab({
    .id = "11-odd-reduction",
    .title = "Wrong at 768",
    .kernel = {"row_sums", "const float* in, int cols, float* sums"},
    .bug = Kind::wrong_result,
    .budget = "with 8 or more whole warps and a column for each thread, a block passes at most 64 "
              "barriers and makes at most blockDim.x / 2 atomic operations, and no thread makes "
              "more than 128 accesses to global and shared memory together.",
    .cases = cases,
    .ranges = {{"blockDim", 1, 1024}, {"in", -kLargest, kLargest}, {"cols", 1}},
});

}  // namespace
}  // namespace clinic::lab
