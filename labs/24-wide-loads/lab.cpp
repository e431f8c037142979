#include "lab/author.hpp"

namespace clinic::lab {
namespace {

std::vector<short> samples(Setup& setup, int count) {
  const std::vector<int> values = setup.ints(count, SHRT_MIN, SHRT_MAX);
  return {values.begin(), values.end()};
}

// The clip ends with its last sample. The track goes on for `spare` more, which must not change.
Maker mixed(int from, int to, int n, int spare = 0) {
  return [=](Setup& setup) {
    const std::vector<short> clip = samples(setup, from + n);
    const std::vector<short> before = samples(setup, to + n + spare);
    std::vector<short> after = before;
    for (int i = 0; i < n; ++i) {
      after[to + i] =
          static_cast<short>(std::clamp(before[to + i] + clip[from + i], SHRT_MIN, SHRT_MAX));
    }
    setup.input("clip", clip);
    setup.scalar("from", from);
    setup.inout("track", before, after);
    setup.scalar("to", to);
    setup.scalar("n", n);
  };
}

void cases(Plan& plan) {
  Random& random = plan.random();
  plan.reported({1, 32}, mixed(3, 11, 300, 5));

  // In two cases of three, the clip and the track are equally far past a multiple of 16 bytes.
  for (const Shape& shape : ordinary_shapes(random, Blocks::one_dimension)) {
    const auto threads = static_cast<int>(shape.threads());
    const int from = random.pick({0, random.between(0, 40)});
    const int to = random.one_in(3) ? random.between(0, 40) : from % 8 + 8 * random.between(0, 4);
    const int n = random.between(threads, (threads < 200 ? 40 : 3) * threads);
    plan.ordinary(shape, mixed(from, to, n, random.pick({0, 9})));
  }
  for (const Shape& shape : edge_shapes(random, Blocks::one_dimension)) {
    const auto threads = static_cast<int>(shape.threads());
    const int from = random.between(0, 15);
    const int n = (threads < 200 ? 17 : 1) * threads + random.between(16, 31);
    plan.edge(shape, mixed(from, from % 8 + random.pick({0, 8}), n, random.pick({0, 9})));
  }
  for (int from = 0; from < 8; ++from) {
    // Every pair of alignments, and every length of the two ends, with fewer threads than samples.
    for (int to = 0; to < 8; ++to) plan.edge({1, 3}, mixed(from, to, random.between(50, 80), 9));
    for (int n = 1; n <= 17; ++n) plan.edge({1, 2}, mixed(from, from + 8, n, random.pick({0, 9})));
  }
  plan.edge({2, 128}, mixed(5, 13, kLongSide));
  plan.edge({2, 32}, mixed(kLongSide, kLongSide + 8, 700));

  const int offset = random.between(1, 7);
  const int timed = random.between(3'900'000, 4'100'000);
  plan.speed({132, 256}, mixed(offset + 8, offset + 32, timed), 3 + timed / 690e3);
  plan.scale({1100, 64}, {8200, 256},
             [](Setup& setup) { mixed(1, 9, 3 * setup.threads() - 37)(setup); });
}

const Registration kLab({
    .id = "24-wide-loads",
    .title = "By the spoonful",
    .kernel = {"mix", "const short* clip, int from, short* track, int to, int n"},
    .bug = Kind::budget,
    .budget = "the estimated time is at most 1.2 times the reference's.",
    .cases = cases,
    .weights = {.reported = 5, .shapes = 15, .edges = 10, .budget = 65, .scale = 5},
    .teaches = Lesson::wide_loads,
    .ranges = {{"blockDim", 1, 1024},
               any<short>("clip"),
               {"from", 0},
               any<short>("track"),
               {"to", 0},
               {"n", 1}},
    // Batches of eight 2-byte loads are estimated at 1.25 times the reference, and measure 1.9.
    .rungs = {{2.6, ""}, {1.9, "more bytes in flight"}, {1.2, "16 bytes in each access"}},
});

}  // namespace
}  // namespace clinic::lab
