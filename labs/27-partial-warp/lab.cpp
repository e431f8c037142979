#include "lab/author.hpp"

namespace clinic::lab {
namespace {

void row_totals(Setup& setup, const std::vector<int>& in) {
  std::vector<int> totals;
  for (auto row = in.begin(); row != in.end(); row += setup.block_size()) {
    const int total = std::accumulate(row, row + setup.block_size(), 0);
    totals.insert(totals.end(), setup.block_size(), total);
  }
  setup.input("in", in);
  setup.output("totals", totals).per_block(setup.block_size());
}

Maker between(int low, int high) {
  return [=](Setup& setup) { row_totals(setup, setup.ints(setup.threads(), low, high)); };
}

void huge(Setup& setup) { row_totals(setup, setup.addends(setup.threads(), setup.block_size())); }

void cases(Plan& plan) {
  Random& random = plan.random();
  plan.reported({1, 180}, between(1, 1));

  plan.ordinary({1, 3}, between(1, 1));
  for (const Shape& shape : ordinary_shapes(random, Blocks::one_dimension)) {
    plan.ordinary(shape, between(-100, 1000));
  }
  for (const Shape& shape : edge_shapes(random, Blocks::one_dimension)) {
    plan.edge(shape, random.one_in(3) ? Maker(huge) : between(1, 1000));
  }
  // The last warp has fewer lanes than the block has warps.
  for (const int warps : {3, 9, 17, 32}) {
    plan.edge({1, 32 * (warps - 1) + random.between(1, warps - 1)}, between(1, 1000));
  }
  plan.edge({120, 35}, huge);
  plan.edge({40, 70}, between(-1, 1));  // Many a part adds up to 0 or -1.

  for (const int block : {31, random.between(130, 900), 1023, 1024}) {
    const int grid = random.between(1, 2);
    for (const Limit& limit : {block_barriers(3), total_atomics(64 * grid), busiest_accesses(48)}) {
      plan.budget({grid, block}, between(1, 1000), limit);
    }
  }
  plan.scale({600, 45}, {11'000, 180}, between(-1000, 1000));
}

const Registration kLab({
    .id = "27-partial-warp",
    .title = "The lanes that are not there",
    .kernel = {"row_totals", "const int* in, int* totals"},
    .bug = Kind::uninitialized,
    .budget = "a block of any size passes at most 3 block-wide barriers and makes at most 64 "
              "atomic operations, and no thread makes more than 48 accesses to global and shared "
              "memory together.",
    .cases = cases,
    .ranges = {{"blockDim", 1, 1024}, any<int>("in")},
});

}  // namespace
}  // namespace clinic::lab
