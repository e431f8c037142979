#include <cfloat>

#include "lab/author.hpp"

namespace clinic::lab {
namespace {

constexpr int kTile = 32;

// The matrix has this many fewer rows and columns than the grid's tiles cover.
Maker short_by(int fewer_rows, int fewer_cols, float largest = FLT_MAX) {
  return [=](Setup& setup) {
    const int rows = kTile * setup.shape().grid.y - fewer_rows;
    const int cols = kTile * setup.shape().grid.x - fewer_cols;
    const std::vector<float> in = setup.reals(rows * cols, largest);
    std::vector<float> out(in.size());
    // A band of rows at a time, which keeps a large matrix in the host's cache.
    for (int top = 0; top < rows; top += kTile) {
      for (int col = 0; col < cols; ++col) {
        for (int row = top; row < std::min(top + kTile, rows); ++row) {
          out[col * rows + row] = in[row * cols + col];
        }
      }
    }
    setup.input("in", in);
    setup.output("out", out).per_row(rows);
    setup.scalar("rows", rows);
    setup.scalar("cols", cols);
  };
}

void cases(Plan& plan) {
  Random& random = plan.random();
  const Maker whole = short_by(0, 0);
  plan.reported({{2, 2}, {32, 8}}, whole);

  for (int i = 0; i < 100; ++i) {
    const Dim3 grid = random.pick({Dim3(1), Dim3(2), Dim3(1, 2), Dim3(1 + i % 3, 1 + i % 2)});
    const int fewer_rows = random.pick({0, random.between(0, 31)});
    const int fewer_cols = random.pick({0, random.between(0, 31)});
    plan.ordinary({grid, {32, i < 4 ? 32 : random.pick({2, 4, 8, 16})}},
                  short_by(fewer_rows, fewer_cols));
  }
  // Every height of block, on a whole tile and with the matrix ending at every row and column.
  for (int height = 1; height <= 32; ++height) {
    plan.edge({1, {32, height}}, whole);
    plan.edge({{1, 2}, {32, height}}, short_by(32 - height, random.pick({0, 1, 31})));
    plan.edge({{2, 1}, {32, height}}, short_by(random.pick({0, 1, 31}), height - 1));
  }
  for (const Dim3 grid : {Dim3(1), Dim3(1, 34), Dim3(34, 1), Dim3(3, 3), Dim3(3, 9)}) {
    plan.edge({grid, {32, 1}}, short_by(31, 31));
  }
  plan.edge({{1, blocks_for(kLongSide, kTile)}, {32, 8}}, short_by(29, 31));
  plan.edge({blocks_for(kLongSide, kTile), {32, 8}}, short_by(31, 29));
  plan.edge({1, {32, 8}}, short_by(0, 0, FLT_MIN));  // Subnormal numbers.

  // A tile fills 256 sectors of the two matrices, and half as many again are allowed. It takes 64
  // passes to write it to shared memory and read it back, and four times as many are allowed.
  for (const Dim3 grid : {Dim3(3, 2), Dim3(1, random.between(7, 9)), Dim3(random.between(7, 9))}) {
    const int tiles = grid.x * grid.y;
    for (const int height : {8, 32}) {
      for (const Limit& limit : {bank_conflicts_per_request(0), total_sectors(384 * tiles),
                                 shared_passes(256 * tiles)}) {
        plan.budget({grid, {32, height}}, whole, limit);
      }
    }
  }
  plan.scale({{9, 8}, {32, 8}}, {{65, 63}, {32, 8}}, whole);
}

const Registration kLab({
    .id = "16-bank-conflicts",
    .title = "A queue at the bank",
    .kernel = {"transpose", "const float* in, float* out, int rows, int cols"},
    .bug = Kind::budget,
    .budget = "with whole tiles and blocks 8 or 32 threads down, there are no bank conflicts. For "
              "each tile, warps touch at most 384 sectors of global memory and make 256 passes "
              "through shared memory.",
    .cases = cases,
    .weights = {.reported = 5, .shapes = 10, .edges = 10, .budget = 65, .scale = 10},
    .teaches = Lesson::bank_conflicts,
    .ranges = {{"blockDim.y", 1, 32}, any<float>("in"), {"rows", 1}, {"cols", 1}},
});

}  // namespace
}  // namespace clinic::lab
