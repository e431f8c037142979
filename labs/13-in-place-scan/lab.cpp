#include "lab/author.hpp"

namespace clinic::lab {
namespace {

void scan(Setup& setup, const std::vector<int>& in) {
  std::vector<int> out = in;
  for (std::size_t i = 0; i < in.size(); ++i)
    out[i] += i % setup.block_size() == 0 ? 0 : out[i - 1];
  setup.input("in", in);
  setup.scalar("n", static_cast<int>(in.size()));
  setup.output("out", out).per_block(setup.block_size());
}

// The last block has `missing` fewer values than threads.
Maker between(int low, int high, int missing = 0) {
  return [=](Setup& setup) { scan(setup, setup.ints(setup.threads() - missing, low, high)); };
}

void huge(Setup& setup) { scan(setup, setup.addends(setup.threads(), setup.block_size())); }

void cases(Plan& plan) {
  Random& random = plan.random();
  plan.reported({1, 1024}, between(1, 1));

  plan.ordinary({1, 4}, between(1, 1));
  for (const Shape& shape : ordinary_shapes(random, Blocks::one_dimension)) {
    const int missing = random.pick({0, random.between(0, shape.block.x - 1)});
    plan.ordinary(shape, between(1, 1000, missing));
  }
  for (const Shape& shape : edge_shapes(random, Blocks::one_dimension)) {
    const int most = shape.block.x - 1;
    plan.edge(shape, random.one_in(2) ? between(1, 1000) : between(-1000, -1));
    if (most == 0 || most > 300) continue;
    plan.edge(shape, between(-1000, 1000, random.pick({1, most, random.between(1, most)})));
  }
  for (const int missing : {1, 32, 511, 512, 991}) plan.edge({1, 1024}, between(1, 1000, missing));
  for (const Shape& shape : {Shape{150, 3}, Shape{60, 65}, Shape{12, 100}, Shape{3, 700}}) {
    plan.edge(shape, huge);
  }
  plan.edge({3, 40}, between(0, 0));
  plan.edge({60, 96}, between(-1, 1));  // Many a part adds up to 0 or -1.
  for (const int n : telling_sizes(128, 128)) plan.edge({1, 128}, between(1, 1000, 128 - n));

  for (const int block : {1024, whole_warps(random, 128, 480), whole_warps(random, 544, 992)}) {
    const Shape shape{random.between(1, 3), block};
    const Maker maker = between(1, 1000, block < 512 || block == 1024 ? 0 : random.between(1, 40));
    for (const Limit& limit : {block_barriers(64), busiest_accesses(128)})
      plan.budget(shape, maker, limit);
  }
  plan.scale({1100, 48}, {8200, 256}, between(-1000, 1000, 37));
}

const Registration kLab({
    .id = "13-in-place-scan",
    .title = "Reading a moving target",
    .kernel = {"scan_blocks", "const int* in, int n, int* out"},
    .bug = Kind::race,
    .budget = "a block of 4 or more whole warps passes at most 64 barriers, and no thread makes "
              "more than 128 accesses to global and shared memory together.",
    .cases = cases,
    .teaches = Lesson::in_place_update,
    .ranges = {{"blockDim", 1, 1024}, any<int>("in"), {"n", 1}},
});

}  // namespace
}  // namespace clinic::lab
