#include "lab/author.hpp"

namespace clinic::lab {
namespace {

void add_up(Setup& setup, const std::vector<float>& in, const std::vector<float>& before) {
  std::vector<float> after = before;
  auto first = in.begin();
  for (float& total : after) {
    total = std::accumulate(first, first + setup.block_size(), total);
    first += setup.block_size();
  }
  setup.input("in", in);
  setup.inout("totals", before, after).per_block(1);
}

void ones(Setup& setup) {
  add_up(setup, std::vector<float>(setup.threads(), 1), std::vector<float>(setup.blocks()));
}

void mixed(Setup& setup) {
  const std::vector<float> in = setup.eighths(setup.threads(), 100);
  add_up(setup, in, setup.eighths(setup.blocks(), 100'000));
}

void none_zero(Setup& setup) {
  const std::vector<float> in = setup.eighths(setup.threads());
  add_up(setup, in, setup.eighths(setup.blocks()));
}

void largest(Setup& setup) {
  add_up(setup, std::vector<float>(setup.threads(), 100), {-100'000, 100'000, 0});
}

// Zero is a value like any other, and must not be taken for "done" or "empty".
void mostly_zero(Setup& setup) {
  std::vector<float> in = setup.eighths(setup.threads());
  for (float& value : in) value = setup.random().one_in(4) ? value : 0;
  add_up(setup, in, setup.eighths(setup.blocks()));
}

void cases(Plan& plan) {
  Random& random = plan.random();
  plan.reported({{21, 21}, {3, 3, 33}}, ones);

  for (const Shape& shape : ordinary_shapes(random, Blocks::three_dimensions)) {
    plan.ordinary(shape, mixed);
    if (shape.threads() < 200) plan.ordinary(shape, mixed);
  }
  for (const Shape& shape : edge_shapes(random, Blocks::three_dimensions)) {
    plan.edge(shape, none_zero);
    if (random.one_in(4)) plan.edge(shape, mostly_zero);
  }
  plan.edge({3, 1024}, largest);

  plan.no_growth(Blocks::three_dimensions, {none_zero});
  plan.scale({{41, 25, 5}, {7, 1, 2}}, {{129, 64, 8}, {8, 2, 2}}, mixed);
}

const Registration kLab({
    .id = "03-atomics",
    .title = "Lost updates",
    .kernel = {"block_totals", "const float* in, float* totals"},
    .bug = Kind::race,
    .budget = "the work of the busiest thread may grow with the block, not with the grid.",
    .cases = cases,
    .teaches = Lesson::lost_update,
    .ranges = {{"blockDim", 1, 1024}, {"in", -100, 100}, {"totals", -100'000, 100'000}},
    .reference_work = 25,
});

}  // namespace
}  // namespace clinic::lab
