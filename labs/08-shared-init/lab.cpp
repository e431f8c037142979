#include "lab/author.hpp"

namespace clinic::lab {
namespace {

constexpr int kBins = 64;
constexpr int kLargestTotal = 2'000'000'000;

void count(Setup& setup, const std::vector<unsigned char>& data, const std::vector<int>& before) {
  std::vector<int> after = before;
  for (const unsigned char value : data) ++after[value];
  setup.input("data", data);
  setup.scalar("n", static_cast<int>(data.size()));
  setup.inout("counts", before, after);
}

Maker values(int n, int low = 0, int high = kBins - 1, int most_before = 1000) {
  return [=](Setup& setup) {
    const std::vector<unsigned char> data = setup.bytes(n, low, high);
    count(setup, data, setup.ints(kBins, 0, most_before));
  };
}

void ten_zeros(Setup& setup) {
  count(setup, std::vector<unsigned char>(10), std::vector<int>(kBins));
}

void three_a_thread(Setup& setup) { values(3 * setup.threads() - 37)(setup); }

void cases(Plan& plan) {
  Random& random = plan.random();
  plan.reported({1, 1}, ten_zeros);

  for (const Shape& shape : ordinary_shapes(random, Blocks::one_dimension)) {
    const auto threads = static_cast<int>(shape.threads());
    plan.ordinary(shape, values(random.between(threads / 2, 3 * threads)));
  }
  for (const Shape& shape : edge_shapes(random, Blocks::one_dimension)) {
    if (shape.grid.x > 100) continue;  // Each tiny block walks all the bins, which takes long.
    const auto threads = static_cast<int>(shape.threads());
    const int value = random.pick({0, kBins - 1, random.between(0, kBins - 1)});
    // Threads with nothing to count still have bins to clear and to hand in.
    plan.edge(shape, values(random.pick({1, threads - 1, threads + 1, 2 * threads + kBins})));
    if (random.one_in(3)) plan.edge(shape, values(2 * threads, value, value, kLargestTotal));
  }
  for (const Shape& shape : {Shape{1, 1}, Shape{2, 64}, Shape{70, 2}}) plan.edge(shape, values(0));
  for (const int n : telling_sizes(96, 200)) {
    plan.edge({random.between(1, 2), 96}, values(n, 0, kBins - 1, kLargestTotal));
  }
  plan.edge({1, 256}, values(66'000, 7, 7));  // Too many for a 16-bit bin.

  for (const int block : {256, whole_warps(random, 128, 224)}) {
    const int grid = random.between(4, 20);
    const Maker many = values(grid * block * (block == 256 ? 32 : random.between(17, 31)) -
                              random.between(0, 300));
    plan.budget({grid, block}, many, block_accesses("counts", 1024));
    plan.budget({grid, block}, many, busiest_accesses(2000));
  }
  plan.budget({2, 256}, values(2 * 256 * 32, 7, 7), block_accesses("counts", 1024));
  // The number of blocks times n overflows an int.
  plan.scale({3400, 64}, {8200, 256}, three_a_thread);
}

const Registration kLab({
    .id = "08-shared-init",
    .title = "Right the first time",
    .kernel = {"histogram", "const unsigned char* data, int n, int* counts"},
    .bug = Kind::uninitialized,
    .budget = "with 128 to 256 threads a block and 16 to 32 elements a thread, a block accesses "
              "counts at most 1,024 times, and no thread makes more than 2,000 accesses to global "
              "and shared memory.",
    .cases = cases,
    .teaches = Lesson::unwritten,
    .ranges =
        {{"blockDim", 1, 1024}, {"data", 0, kBins - 1}, {"n", 0}, {"counts", 0, kLargestTotal}},
});

}  // namespace
}  // namespace clinic::lab
