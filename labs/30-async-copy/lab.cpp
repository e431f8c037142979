#include <algorithm>

#include "lab/author.hpp"

namespace clinic::lab {
namespace {

constexpr int kTile = 64;

// Half of the queries are keys, so that ties matter.
Maker ranks(int n, int spare = 0) {
  return [=](Setup& setup) {
    const int m = setup.threads() - spare;
    const std::vector<int> keys = setup.ints(n);
    std::vector<int> queries = setup.ints(m);
    std::vector<int> sorted = keys;
    std::ranges::sort(sorted);
    std::vector<int> below;
    for (int& query : queries) {
      if (n > 0 && setup.random().one_in(2)) query = keys[setup.random().between(0, n - 1)];
      below.push_back(static_cast<int>(std::ranges::lower_bound(sorted, query) - sorted.begin()));
    }
    setup.input("keys", keys);
    setup.scalar("n", n);
    setup.input("queries", queries);
    setup.output("ranks", below).per_block(setup.block_size());
    setup.scalar("m", m);
  };
}

void cases(Plan& plan) {
  Random& random = plan.random();
  const auto spare_in = [&](const Shape& shape) {
    return random.pick({0, shape.block.x - 1, random.between(0, shape.block.x - 1)});
  };
  plan.reported({2, 64}, ranks(3 * kTile));

  // Every thread looks at every key, so a large launch gets few of them.
  for (const Shape& shape : ordinary_shapes(random, Blocks::one_dimension)) {
    const int most = shape.threads() <= 512 ? 3 * kTile : kTile / 4;
    plan.ordinary(shape, ranks(random.between(most / 4, most), spare_in(shape)));
  }
  for (const Shape& shape : edge_shapes(random, Blocks::one_dimension)) {
    const int most = shape.threads() <= 256 ? 3 * kTile + 1 : 5;
    plan.edge(shape, ranks(random.between(1, most), spare_in(shape)));
  }
  // Up to five tiles, so that a pipeline of three or four stages fills and drains.
  for (int tiles = 0; tiles <= 5; ++tiles) {
    for (const int n : {tiles * kTile, tiles * kTile + 1, (tiles + 1) * kTile - 1}) {
      for (const Shape& shape : {Shape{1, 3}, Shape{2, 72}})
        plan.edge(shape, ranks(n, spare_in(shape)));
    }
  }
  plan.edge({1, 1024}, ranks(2 * kTile + 1, 1000));
  plan.edge({1, 33}, ranks(13'001));  // More than shared memory holds.

  for (const int block : {32, 256, whole_warps(random, 64, 224)}) {
    const int n = block == 256 ? 4 * kTile : random.between(kTile, 4 * kTile);
    plan.budget({2, block}, ranks(n), loaded_bytes("keys", 2 * 4 * 3));
    plan.budget({1, block}, ranks(n), block_reads("keys", 6 * n));
  }
  plan.scale({200, 64}, {8200, 256},
             [](Setup& setup) { ranks(setup.blocks() > 1000 ? 300 : 67, 7)(setup); });
}

const Registration kLab({
    .id = "30-async-copy",
    .title = "A copy that has not landed",
    .kernel = {"rank_among", "const int* keys, int n, const int* queries, int* ranks, int m"},
    .bug = Kind::race,
    .budget =
        "with 32 to 256 threads a block and 64 to 256 keys, a block reads at most 6 * n bytes "
        "of keys, and all but three keys by asynchronous copies.",
    .cases = cases,
    .teaches = Lesson::async_copy,
    .ranges = {{"blockDim", 1, 1024}, any<int>("keys"), any<int>("queries"), {"n", 0}, {"m", 1}},
    .least_arch = 80,
});

}  // namespace
}  // namespace clinic::lab
