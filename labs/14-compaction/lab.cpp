#include "lab/author.hpp"

namespace clinic::lab {
namespace {

void keep_above(Setup& setup, const std::vector<int>& in, int limit) {
  std::vector<int> list;
  std::ranges::copy_if(in, std::back_inserter(list), [=](int value) { return value > limit; });
  const int kept = static_cast<int>(list.size());
  list.resize(in.size());
  setup.input("in", in);
  setup.scalar("n", static_cast<int>(in.size()));
  setup.scalar("limit", limit);
  setup.output("list", list).in_any_order(kept).ignore([=](int i) { return i >= kept; });
  setup.inout("length", std::vector{0}, std::vector{kept});
}

// Values are from -`most` to `most`. The last block has `missing` fewer of them than threads.
Maker drawn(int most, int limit, int missing = 0) {
  return [=](Setup& setup) {
    keep_above(setup, setup.ints(setup.threads() - missing, -most, most), limit);
  };
}

// Any ints, and among them the limit and its neighbours.
Maker around(int limit) {
  return [=](Setup& setup) {
    std::vector<int> in = setup.ints(setup.threads() - 7);
    for (int& value : in) {
      const std::int64_t near = std::int64_t{limit} + setup.random().between(-1, 1);
      if (setup.random().one_in(4)) value = std::clamp<std::int64_t>(near, INT_MIN, INT_MAX);
    }
    keep_above(setup, in, limit);
  };
}

void counting(Setup& setup) {
  std::vector<int> in(setup.threads());
  std::iota(in.begin(), in.end(), 1);
  keep_above(setup, in, 0);
}

// One value a block is kept, so no two threads of a block ever collide, and only blocks do.
void one_a_block(Setup& setup) {
  std::vector<int> in(setup.threads());
  for (int first = 0; first < setup.threads(); first += setup.block_size()) {
    in[first + setup.random().between(0, setup.block_size() - 1)] = first + 1;
  }
  keep_above(setup, in, 0);
}

void cases(Plan& plan) {
  Random& random = plan.random();
  plan.reported({2, 4}, counting);

  for (const Shape& shape : ordinary_shapes(random, Blocks::one_dimension)) {
    const int missing = random.pick({0, random.between(0, shape.block.x - 1)});
    plan.ordinary(shape, drawn(1000, random.between(-500, 900), missing));
  }
  for (const Shape& shape : edge_shapes(random, Blocks::one_dimension)) {
    const int most = shape.block.x - 1;
    // Values repeat, and many are 0 or equal to the limit.
    plan.edge(shape, drawn(2, random.between(-2, 1), random.pick({0, most, most / 2})));
    plan.edge(shape, random.pick<Maker>({counting, one_a_block, drawn(9, 9), drawn(9, -10, most)}));
  }
  plan.edge({2, 1024}, counting);
  for (const int n : telling_sizes(128, 128)) plan.edge({2, 128}, drawn(9, -5, 128 - n));
  for (const int limit : edges_of(INT_MIN, INT_MAX)) plan.edge({3, 50}, around(limit));

  plan.no_growth(Blocks::one_dimension, {counting, drawn(9, -10, 1)});
  // Over 65,536 are kept on the simulator. On the GPU few are, so that a kernel which retries until
  // it wins a slot also ends in good time.
  plan.scale({4400, 16}, {8200, 256}, [](Setup& setup) {
    drawn(100'000, setup.block_size() == 16 ? -100'001 : 99'000, 5)(setup);
  });
}

const Registration kLab({
    .id = "14-compaction",
    .title = "Two threads, one slot",
    .kernel = {"keep_above", "const int* in, int n, int limit, int* list, int* length"},
    .bug = Kind::race,
    .budget = "the work of the busiest thread may grow with the block, not with the grid.",
    .cases = cases,
    .ranges =
        {{"blockDim", 1, 1024}, any<int>("in"), {"n", 1}, any<int>("limit"), {"length", 0, 0}},
    .reference_work = 25,
});

}  // namespace
}  // namespace clinic::lab
