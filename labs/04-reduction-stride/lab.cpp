#include "lab/author.hpp"

namespace clinic::lab {
namespace {

void sum_slices(Setup& setup, const std::vector<int>& data) {
  const int slice = 2 * setup.block_size();
  std::vector<int> sums = data;
  for (auto first = sums.begin(); first != sums.end(); first += slice) {
    *first = std::accumulate(first, first + slice, 0);
  }
  setup.inout("data", data, sums).per_block(slice).ignore([=](int i) { return i % slice != 0; });
}

Maker between(int low, int high) {
  return [=](Setup& setup) { sum_slices(setup, setup.ints(2 * setup.threads(), low, high)); };
}

void huge(Setup& setup) {
  sum_slices(setup, setup.addends(2 * setup.threads(), 2 * setup.block_size()));
}

void cases(Plan& plan) {
  Random& random = plan.random();
  plan.reported({1, 4}, between(1, 1));

  for (const Shape& shape : ordinary_shapes(random, Blocks::powers_of_two)) {
    plan.ordinary(shape, between(-100, 1000));
  }
  for (const Shape& shape : edge_shapes(random, Blocks::powers_of_two)) {
    plan.edge(shape, random.pick<Maker>({between(-1000, 1000), between(-1000, -1), huge, huge}));
    if (shape.grid.x == 2) plan.edge(shape, between(-1, 1));
  }

  plan.budget({1, 1024}, between(1, 1000), busiest_accesses(128));
  for (int block = 64; block <= 1024; block *= 2) {
    plan.budget({random.between(2, 6), block}, huge, busiest_accesses(128));
  }
  plan.scale({1100, 64}, {8200, 256}, between(-1000, 1000));
}

const Registration kLab({
    .id = "04-reduction-stride",
    .title = "Half a sum",
    .kernel = {"sum_slices", "int* data"},
    .bug = Kind::wrong_result,
    .budget = "at any size of block, no thread makes more than 128 accesses to global and "
              "shared memory together.",
    .cases = cases,
    .ranges = {{"blockDim", 1, 1024, true}, any<int>("data")},
});

}  // namespace
}  // namespace clinic::lab
