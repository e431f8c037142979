#include "lab/author.hpp"

namespace clinic::lab {
namespace {

void sum_blocks(Setup& setup, const std::vector<int>& in) {
  std::vector<int> sums(setup.blocks());
  for (std::size_t i = 0; i < in.size(); ++i) sums[i / setup.block_size()] += in[i];
  setup.input("in", in);
  setup.scalar("n", static_cast<int>(in.size()));
  setup.output("sums", sums).per_block(1);
}

// The last block has `missing` fewer values than threads.
Maker between(int low, int high, int missing = 0) {
  return [=](Setup& setup) { sum_blocks(setup, setup.ints(setup.threads() - missing, low, high)); };
}

void huge(Setup& setup) { sum_blocks(setup, setup.addends(setup.threads(), setup.block_size())); }

void cases(Plan& plan) {
  Random& random = plan.random();
  plan.reported({1, 1024}, between(1, 1));

  plan.ordinary({1, 64}, between(1, 1));
  for (int block = 64; block <= 1024; block *= 2) {
    for (int i = 0; i < 3200 / block; ++i) {
      const int missing = i < 3 ? 0 : random.between(0, block - 1);
      plan.ordinary({i < 3 ? i + 1 : random.between(1, 4), block}, between(-100, 1000, missing));
    }
    plan.edge({4, block}, huge);
    plan.edge({1, block}, between(0, 0));
    for (const int left : {1, 31, 32, 33, block / 2, block / 2 + 1, block - 32, block - 1}) {
      plan.edge({random.between(1, 2), block}, between(-1000, -1, block - left));
    }
  }
  // The data ends at each lane of the two warps whose values the last steps fold.
  for (int missing = 0; missing < 64; ++missing) {
    plan.edge({random.between(1, 2), 64}, between(-1000, 1000, missing));
  }
  plan.edge({70, 64}, between(-1000, 1000, 5));
  plan.edge({1, 64}, between(1, 1000, 63));
  plan.edge({120, 64}, huge);
  plan.edge({40, 128}, between(-1, 1));  // Many a part adds up to 0 or -1.

  for (int block = 64; block <= 1024; block *= 2) {
    const int grid = random.between(1, 3);
    const Maker maker = between(1, 1000, block == 256 || block == 1024 ? 0 : random.between(1, 40));
    for (const Limit& limit :
         {block_barriers(8), total_atomics(64 * grid), busiest_accesses(128)}) {
      plan.budget({grid, block}, maker, limit);
    }
  }
  plan.scale({1100, 64}, {8200, 256}, between(-1000, 1000, 37));
}

const Registration kLab({
    .id = "12-warp-lockstep",
    .title = "A warp out of step",
    .kernel = {"sum_blocks", "const int* in, int n, int* sums"},
    .bug = Kind::race,
    .budget = "a block of any size passes at most 8 block-wide barriers and makes at most 64 "
              "atomic operations, and no thread makes more than 128 accesses to global and shared "
              "memory together.",
    .cases = cases,
    .teaches = Lesson::warp_lockstep,
    .ranges = {{"blockDim", 64, 1024, true}, any<int>("in"), {"n", 1}},
});

}  // namespace
}  // namespace clinic::lab
