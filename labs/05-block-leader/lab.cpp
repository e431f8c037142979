#include "lab/author.hpp"

namespace clinic::lab {
namespace {

std::vector<float> give_input(Setup& setup, const std::vector<float>& in) {
  std::vector<float> sums(setup.blocks());
  for (std::size_t i = 0; i < in.size(); ++i) sums[i / setup.block_size()] += in[i];
  setup.input("in", in);
  setup.scalar("n", static_cast<int>(in.size()));
  return sums;
}

// The last block has `missing` fewer values than threads.
Maker short_by(int missing) {
  return [=](Setup& setup) {
    const std::vector<float> in = setup.eighths(setup.threads() - missing, 100);
    setup.output("sums", give_input(setup, in)).per_block(1);
  };
}

Maker none_zero(int missing) {
  return [=](Setup& setup) {
    setup.output("sums", give_input(setup, setup.eighths(setup.threads() - missing))).per_block(1);
  };
}

Maker all_alike(float value) {
  return [=](Setup& setup) {
    setup.output("sums", give_input(setup, std::vector(setup.threads(), value))).per_block(1);
  };
}

void block_numbers(Setup& setup) {
  std::vector<float> in;
  for (int block = 0; block < setup.blocks(); ++block) {
    in.insert(in.end(), setup.block_size(), static_cast<float>(block));
  }
  setup.inout("sums", std::vector<float>(setup.blocks()), give_input(setup, in)).per_block(1);
}

void cases(Plan& plan) {
  Random& random = plan.random();
  plan.reported({5, 10}, block_numbers);

  for (const Shape& shape : ordinary_shapes(random, Blocks::one_dimension)) {
    plan.ordinary(shape, short_by(random.pick({0, random.between(0, shape.block.x - 1)})));
  }
  for (const Shape& shape : edge_shapes(random, Blocks::one_dimension)) {
    const int most = shape.block.x - 1;
    plan.edge(shape, none_zero(0));
    if (most > 0) plan.edge(shape, short_by(random.pick({1, most, random.between(1, most)})));
  }
  plan.edge({1, 256}, short_by(255));
  for (const int missing : {32, 512}) plan.edge({1, 1024}, none_zero(missing));
  for (const int n : telling_sizes(128, 128)) plan.edge({1, 128}, short_by(128 - n));
  plan.edge({3, 40}, all_alike(0));  // A sum of zero must be written like any other.
  plan.edge({1, 1024}, all_alike(100));

  plan.no_growth(Blocks::one_dimension, {none_zero(0), none_zero(1)});
  plan.scale({1100, 64}, {8200, 256}, short_by(37));
}

const Registration kLab({
    .id = "05-block-leader",
    .title = "Five zeros",
    .kernel = {"block_sums", "const float* in, int n, float* sums"},
    .bug = Kind::wrong_result,
    .budget = "the work of the busiest thread may grow with the block, not with the grid.",
    .cases = cases,
    .ranges = {{"blockDim", 1, 1024}, {"in", -100, 100}, {"n", 1}, {"sums", 0, 0}},
    .reference_work = 100,
});

}  // namespace
}  // namespace clinic::lab
