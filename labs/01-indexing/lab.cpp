#include "lab/author.hpp"

namespace clinic::lab {
namespace {

void stamp(Setup& setup, const std::vector<int>& in) {
  std::vector<int> out = in;
  for (int i = 0; i < std::ssize(out); ++i) out[i] += i;
  setup.input("in", in);
  setup.output("out", out).per_block(setup.block_size());
  setup.scalar("n", static_cast<int>(in.size()));
}

Maker slots(int n, int low = -1000, int high = 1000) {
  return [=](Setup& setup) {
    std::vector<int> in = setup.ints(n, low, high);
    for (int i = 0; i < n; ++i) in[i] = std::min(in[i], INT_MAX - i);
    stamp(setup, in);
  };
}

void one_slot_a_thread(Setup& setup) { slots(setup.threads())(setup); }
void ragged_end(Setup& setup) { slots(setup.threads() - 3)(setup); }

// With no input to add, the output shows whose id landed in each slot.
void ten_zeros(Setup& setup) { stamp(setup, std::vector<int>(10)); }

void cases(Plan& plan) {
  Random& random = plan.random();
  plan.reported({{2, 2}, {2, 2, 2}}, ten_zeros);
  plan.reported({{16, 16}, {8, 8, 8}}, ten_zeros);

  for (const Shape& shape : ordinary_shapes(random, Blocks::three_dimensions)) {
    const auto threads = static_cast<int>(shape.threads());
    plan.ordinary(shape, slots(threads));
    if (random.one_in(2)) plan.ordinary(shape, slots(random.between(threads / 2, threads)));
  }
  for (const Shape& shape : edge_shapes(random, Blocks::three_dimensions)) {
    const auto threads = static_cast<int>(shape.threads());
    // The least launches are done on paper.
    plan.edge(shape, threads > 4 ? slots(threads, INT_MIN, INT_MAX) : slots(threads, -99, 99));
    plan.edge(shape, slots(random.pick({1, threads - 1, random.between(0, threads)})));
  }
  for (const Shape& shape : {Shape{1, 1}, Shape{1, 32}, Shape{{2, 2}, {4, 2, 2}}}) {
    plan.edge(shape, slots(0));
  }
  for (const int n : telling_sizes(96, 192)) plan.edge({2, 96}, slots(n));
  plan.edge({2, 20}, slots(40, INT_MAX, INT_MAX));

  plan.no_growth(Blocks::three_dimensions, {one_slot_a_thread, ragged_end});
  // More blocks than 16 bits can number.
  plan.scale({65'600, 1}, {{129, 64, 8}, {8, 2, 2}}, ragged_end);
}

const Registration kLab({
    .id = "01-indexing",
    .title = "Numbers that keep changing",
    .kernel = {"stamp_ids", "const int* in, int* out, int n"},
    .bug = Kind::race,
    .budget = "the work of the busiest thread does not grow with n.",
    .cases = cases,
    .teaches = Lesson::shared_slot,
    .ranges = {{"blockDim", 1, 1024}, any<int>("in"), {"n", 0}},
    .reference_work = 30,
});

}  // namespace
}  // namespace clinic::lab
