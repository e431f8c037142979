#include "lab/author.hpp"

namespace clinic::lab {
namespace {

// The oracle: the kernel's arguments in order, and with each output the right answer.
void reverse(Setup& setup, const std::vector<int>& in) {
  std::vector<int> out = in;
  for (auto first = out.begin(); first != out.end(); first += setup.block_size()) {
    std::reverse(first, first + setup.block_size());
  }
  setup.input("in", in);
  setup.output("out", out).per_block(setup.block_size());
}

void counting(Setup& setup) {
  std::vector<int> in(setup.threads());
  std::iota(in.begin(), in.end(), 0);
  reverse(setup, in);
}

void mixed(Setup& setup) { reverse(setup, setup.ints(setup.threads())); }

void cases(Plan& plan) {
  Random& random = plan.random();
  plan.reported({1, 64}, counting);

  for (const Shape& shape : ordinary_shapes(random, Blocks::one_dimension)) {
    plan.ordinary(shape, mixed);
  }
  for (const Shape& shape : edge_shapes(random, Blocks::one_dimension)) plan.edge(shape, mixed);

  plan.no_growth(Blocks::one_dimension, {mixed});
  plan.scale({274, 256}, {8200, 256}, mixed);
}

const Registration kLab({
    .id = "00-template",
    .title = "Read too soon",
    .kernel = {"reverse_slices", "const int* in, int* out"},
    .bug = Kind::race,
    .budget = "the work of the busiest thread may grow with the block, not with the grid.",
    .cases = cases,
    .ranges = {{"blockDim", 1, 1024}, any<int>("in")},
    .reference_work = 25,
});

}  // namespace
}  // namespace clinic::lab
