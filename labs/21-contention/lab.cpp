#include "lab/author.hpp"

namespace clinic::lab {
namespace {

constexpr int kGroups = 4;

void add_up(Setup& setup, const std::vector<unsigned char>& group, const std::vector<int>& amount,
            const std::vector<int>& before) {
  std::vector<int> after = before;
  for (std::size_t i = 0; i < group.size(); ++i) after[group[i]] += amount[i];
  setup.input("group", group);
  setup.input("amount", amount);
  setup.scalar("n", static_cast<int>(group.size()));
  setup.inout("totals", before, after);
}

// The running totals are drawn with the amounts, so that no sum of them overflows.
Maker items(int n, int first_group = 0, int last_group = kGroups - 1) {
  return [=](Setup& setup) {
    std::vector<int> amount = setup.addends(n + kGroups, n + kGroups);
    const std::vector<int> before(amount.begin() + n, amount.end());
    amount.resize(n);
    add_up(setup, setup.bytes(n, first_group, last_group), amount, before);
  };
}

// Nine items in ten are in one group. No amount is 0, so an item that is dropped always shows.
Maker lopsided(int n) {
  return [=](Setup& setup) {
    Random& random = setup.random();
    const int popular = random.between(0, kGroups - 1);
    std::vector<unsigned char> group(n);
    std::vector<int> amount(n);
    for (int i = 0; i < n; ++i) {
      const int others = random.between(0, 29);
      group[i] = (popular + (others < kGroups - 1 ? others + 1 : 0)) % kGroups;
      amount[i] = random.between(1, 400);
    }
    add_up(setup, group, amount, setup.ints(kGroups, -1000, 1000));
  };
}

// The value is both an amount and a running total.
Maker with_value(int value) {
  return [=](Setup& setup) {
    add_up(setup, {1, 2, 3}, {value, value > 0 ? -5 : 5, 7}, {0, 0, value, 0});
  };
}

void cases(Plan& plan) {
  Random& random = plan.random();
  plan.reported({2, 64}, lopsided(500));

  for (int i = 0; i < 100; ++i) {
    const int block = random.pick({32, 64, 128, 256, whole_warps(random, 32, 320)});
    const int grid = random.between(1, 4);
    const int n = random.between(grid * block / 2, 5 * grid * block);
    plan.ordinary({grid, block}, i % 4 == 0 ? lopsided(n) : items(n));
  }
  // Threads with no item still have a part in their warp's sum and their block's.
  for (int block = 32; block <= 1024; block += 32) {
    const int only = random.between(0, kGroups - 1);
    plan.edge({1, block}, items(2 * block + random.between(1, 31)));
    plan.edge({2, block}, lopsided(random.pick({1, block - 1, block + 1, 2 * block - 1})));
    plan.edge({1, block}, items(block, only, only));
  }
  for (const int n : telling_sizes(96, 200)) plan.edge({random.between(1, 2), 96}, lopsided(n));
  for (const Shape& shape : {Shape{1, 32}, Shape{70, 64}}) plan.edge(shape, items(0));
  for (const int value : edges_of(INT_MIN, INT_MAX)) plan.edge({1, 32}, with_value(value));
  plan.edge({300, 32}, lopsided(300 * 32 + 5));
  plan.edge({1, 64}, lopsided(kLongSide));

  const int timed = random.between(3'900'000, 4'100'000);
  plan.speed({1056, 256}, lopsided(timed), 3 + timed / 890e3);
  // The number of blocks times n overflows an int.
  plan.scale({1100, 64}, {8200, 256}, [](Setup& setup) { items(3 * setup.threads() - 37)(setup); });
}

const Registration kLab({
    .id = "21-contention",
    .title = "Everyone at one counter",
    .kernel = {"group_totals", "const unsigned char* group, const int* amount, int n, int* totals"},
    .bug = Kind::budget,
    .budget = "the estimated time is at most 1.25 times the reference's.",
    .cases = cases,
    .weights = {.reported = 5, .shapes = 15, .edges = 10, .budget = 65, .scale = 5},
    .teaches = Lesson::contention,
    .ranges = {{"blockDim", 32, 1024},
               {"group", 0, kGroups - 1},
               any<int>("amount"),
               {"n", 0},
               any<int>("totals")},
    .rungs = {{300, ""},
              {60, "a sum for each warp"},
              {5, "few atomics on global memory"},
              {1.25, "none in the loop, and one for each block"}},
});

}  // namespace
}  // namespace clinic::lab
