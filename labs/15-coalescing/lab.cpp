#include <cfloat>

#include "lab/author.hpp"

namespace clinic::lab {
namespace {

constexpr float kLargest = 1e38F;

// The matrix has this many fewer rows and columns than the grid covers.
Maker short_by(int fewer_rows, int fewer_cols, float largest = kLargest) {
  return [=](Setup& setup) {
    const int side = setup.shape().block.x;
    const int rows = side * setup.shape().grid.x - fewer_rows;
    const int cols = side * setup.shape().grid.y - fewer_cols;
    const std::vector<float> a = setup.reals(rows * cols, largest);
    const std::vector<float> b = setup.reals(rows * cols, largest);
    std::vector<float> c(a.size());
    std::ranges::transform(a, b, c.begin(), std::plus());
    setup.input("a", a);
    setup.input("b", b);
    setup.output("c", c).per_row(cols);
    setup.scalar("rows", rows);
    setup.scalar("cols", cols);
  };
}

void cases(Plan& plan) {
  Random& random = plan.random();
  const Maker whole = short_by(0, 0);
  plan.reported({{2, 2}, {32, 32}}, whole);

  for (int i = 0; i < 100; ++i) {
    const int side = i < 3 ? 32 : random.pick({4, 8, 16, random.between(2, 12)});
    const int fewer_rows = random.pick({0, random.between(0, side - 1)});
    const int fewer_cols = random.pick({0, random.between(0, side - 1)});
    plan.ordinary({{1 + i % 3, random.between(1, 4)}, {side, side}},
                  short_by(fewer_rows, fewer_cols));
  }
  // A single row, a single column, a whole square, and the matrix ending one short of the grid each
  // way.
  for (int side = 1; side <= 32; ++side) {
    const Dim3 block(side, side);
    plan.edge({{1, 2}, block}, short_by(side - 1, 0));
    plan.edge({{2, 1}, block}, short_by(0, side - 1));
    plan.edge({1, block}, whole);
    plan.edge({1, block}, short_by(side > 1 ? 1 : 0, side > 1 ? 1 : 0));
  }
  for (const Dim3 grid : {Dim3(1, 70), Dim3(70, 1), Dim3(9, 13), Dim3(13, 9)}) {
    plan.edge({grid, {2, 2}}, short_by(1, 1));
  }
  // One long row. On a long column, every block of a right answer with strides could walk all of
  // it.
  plan.edge({{1, blocks_for(kLongSide, 5)}, {5, 5}}, short_by(4, 2));
  plan.edge({{2, 2}, {8, 8}}, short_by(0, 0, FLT_MIN));  // Subnormal numbers.

  // The three matrices fill 384 sectors for each 32 by 32, and half as many again are allowed.
  const Dim3 drawn(2, random.between(4, 5));
  for (const Dim3 size : {Dim3(2, 3), drawn, Dim3(random.between(7, 8), 1)}) {
    const Limit limit = total_sectors(576 * size.x * size.y);
    plan.budget({size, {32, 32}}, whole, limit);
    plan.budget({{2 * size.x, 2 * size.y}, {16, 16}}, whole, limit);
  }
  plan.no_growth(Blocks::squares, {whole, short_by(1, 1)});
  plan.scale({{7, 10}, {32, 32}}, {{48, 64}, {32, 32}}, short_by(5, 0));
}

const Registration kLab({
    .id = "15-coalescing",
    .title = "Against the grain",
    .kernel = {"add_matrices", "const float* a, const float* b, float* c, int rows, int cols"},
    .bug = Kind::budget,
    .budget = "with rows and cols multiples of 32 and a side of 16 or 32, the warps' requests "
              "touch at most 1.5 times the sectors that a, b and c fill. No thread's work grows as "
              "both sides grow alike.",
    .cases = cases,
    .weights = {.reported = 5, .shapes = 10, .edges = 10, .budget = 65, .scale = 10},
    .teaches = Lesson::coalescing,
    .ranges = {{"blockDim.x", 1, 32},
               {"a", -kLargest, kLargest},
               {"b", -kLargest, kLargest},
               {"rows", 1},
               {"cols", 1}},
    .reference_work = 30,
});

}  // namespace
}  // namespace clinic::lab
