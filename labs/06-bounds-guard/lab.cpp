#include "lab/author.hpp"

namespace clinic::lab {
namespace {

// The first and the last are negative, so that neither end can be skipped.
Maker elements(int n, int largest = 1000) {
  return [=](Setup& setup) {
    std::vector<int> before = setup.ints(n, -largest - (largest == INT_MAX ? 1 : 0), largest);
    before.front() = before.back() = -largest;
    std::vector<int> after = before;
    for (int& value : after) value = std::max(value, 0);
    setup.inout("data", before, after).per_block(2 * setup.block_size());
    setup.scalar("n", n);
  };
}

// The launch has room for `spare` more elements than there are.
Maker short_by(int spare, int largest = 1000) {
  return [=](Setup& setup) { elements(2 * setup.threads() - spare, largest)(setup); };
}

void cases(Plan& plan) {
  Random& random = plan.random();
  plan.reported({1, 128}, elements(90));

  for (const Shape& shape : ordinary_shapes(random, Blocks::one_dimension)) {
    plan.ordinary(shape, short_by(random.between(0, 2 * shape.block.x - 1)));
  }
  // The array ends on either side of each seam of the last block.
  for (const Shape& shape : edge_shapes(random, Blocks::one_dimension)) {
    const int block = shape.block.x;
    plan.edge(shape, short_by(random.pick({0, 1, 2 * block - 1}), INT_MAX));
    plan.edge(shape, short_by(std::min(block + random.between(-1, 1), 2 * block - 1), 2));
  }
  for (const int n : telling_sizes(96, 192)) plan.edge({2, 96}, short_by(192 - n));
  for (int n = 1; n <= 16; ++n) plan.edge({1, 8}, elements(n));

  plan.no_growth(Blocks::one_dimension, {short_by(0), short_by(1), short_by(2)});
  plan.scale({274, 256}, {8200, 256}, short_by(293));
}

const Registration kLab({
    .id = "06-bounds-guard",
    .title = "Past the end",
    .kernel = {"zero_negatives", "int* data, int n"},
    .bug = Kind::out_of_bounds,
    .budget = "the work of the busiest thread does not grow with n.",
    .cases = cases,
    .teaches = Lesson::bounds,
    .ranges = {{"blockDim", 1, 1024}, any<int>("data"), {"n", 1}},
    .reference_work = 25,
});

}  // namespace
}  // namespace clinic::lab
