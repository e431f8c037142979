#include "lab/author.hpp"

namespace clinic::lab {
namespace {

void spread(Setup& setup, const std::vector<int>& in, int steps) {
  const int cells = setup.block_size();
  std::vector<int> now = in;
  std::vector<int> next = in;
  for (int step = 0; step < steps; ++step) {
    for (int start = 0; start < setup.threads(); start += cells) {
      for (int i = start + 1; i < start + cells - 1; ++i) {
        next[i] = (now[i - 1] + now[i] + now[i + 1]) / 3;
      }
    }
    now.swap(next);
  }
  setup.input("in", in);
  setup.output("out", now).per_block(cells);
  setup.scalar("steps", steps);
}

Maker heat(int steps, int hottest = 1000) {
  return [=](Setup& setup) { spread(setup, setup.ints(setup.threads(), 0, hottest), steps); };
}

// Every cell but the ends changes at every step.
void zigzag(Setup& setup) {
  std::vector<int> in = setup.ints(setup.threads(), 0, 1000);
  for (std::size_t i = 0; i < in.size(); i += 2) in[i] += 1'000'000;
  spread(setup, in, 3);
}

void cases(Plan& plan) {
  Random& random = plan.random();
  plan.reported({1, 64}, heat(2));

  for (const Shape& shape : ordinary_shapes(random, Blocks::one_dimension)) {
    plan.ordinary(shape, heat(random.between(1, 4)));
  }
  // Odd and even counts end in different halves of a double buffer.
  for (const Shape& shape : edge_shapes(random, Blocks::one_dimension)) {
    plan.edge(shape, heat(random.between(2, 3), 500'000'000));
    if (random.one_in(3)) plan.edge(shape, heat(random.between(0, 1)));
  }
  for (const int block : {1, 3, 40}) plan.edge({2, block}, heat(0));
  for (const int steps : {5, 6, 7, 8, 9, 15, 16, 17, 31, 32, 33}) {
    plan.edge({2, random.between(34, 140)}, heat(steps, 500'000'000));
  }
  plan.edge({1, 1024}, heat(35, 500'000'000));
  // Long enough to settle, and not.
  for (const int block : {4, 7, 70}) plan.edge({2, block}, heat(300, 500'000'000));
  // The cells that change fill whole warps.
  for (int cells = 32; cells <= 512; cells *= 2) plan.edge({1, cells + 2}, zigzag);

  for (int steps = 4; steps <= 8; ++steps) {
    const int block = steps == 8 ? 1024 : random.between(128, 700);
    const Shape shape{random.between(1, 2), block};
    const Maker maker = heat(steps);
    plan.budget(shape, maker, block_reads("in", 8 * block));
    plan.budget(shape, maker, busiest_accesses(128));
  }
  plan.scale({1100, 64}, {8200, 256}, heat(3));
}

const Registration kLab({
    .id = "10-divergent-barrier",
    .title = "Right, but undefined",
    .kernel = {"spread_heat", "const int* in, int* out, int steps"},
    .bug = Kind::divergent_barrier,
    .budget = "with 128 or more threads a block and 4 to 8 steps, a block reads at most 8 bytes of "
              "in for each cell, and no thread makes more than 128 accesses to global and shared "
              "memory together.",
    .cases = cases,
    .teaches = Lesson::divergent_barrier,
    .ranges = {{"blockDim", 1, 1024}, {"in", 0, 500'000'000}, {"steps", 0}},
});

}  // namespace
}  // namespace clinic::lab
