#include "lab/author.hpp"

namespace clinic::lab {
namespace {

Maker image(int width, int height, int rgb_pitch, int grey_pitch) {
  return [=](Setup& setup) {
    const std::vector<unsigned char> rgb = setup.bytes(height * rgb_pitch);
    const std::vector<unsigned char> before = setup.bytes(height * grey_pitch);
    std::vector<unsigned char> after = before;
    for (int y = 0; y < height; ++y) {
      for (int x = 0; x < width; ++x) {
        const unsigned char* pixel = &rgb[y * rgb_pitch + 3 * x];
        after[y * grey_pitch + x] = (77 * pixel[0] + 150 * pixel[1] + 29 * pixel[2]) / 256;
      }
    }
    setup.input("rgb", rgb).padding([=](int i) { return i % rgb_pitch >= 3 * width; });
    setup.inout("grey", before, after).per_row(grey_pitch);
    setup.scalar("width", width);
    setup.scalar("height", height);
    setup.scalar("rgb_pitch", rgb_pitch);
    setup.scalar("grey_pitch", grey_pitch);
  };
}

Dim3 size_within(const Shape& shape, Random& random) {
  const auto side = [&](int blocks, int threads) {
    return blocks * threads - random.pick({0, threads - 1, random.between(0, threads - 1)});
  };
  return {side(shape.grid.x, shape.block.x), side(shape.grid.y, shape.block.y)};
}

// As an allocator pads them: each row to a multiple of some power of two.
void aligned(Setup& setup) {
  const Dim3 size = size_within(setup.shape(), setup.random());
  const int unit = setup.random().pick({4, 16, 64});
  image(size.x, size.y, blocks_for(3 * size.x, unit) * unit,
        blocks_for(size.x, unit) * unit)(setup);
}

// As in a window on a larger image: neither pitch follows from the other, or from the width.
void windowed(Setup& setup) {
  Random& random = setup.random();
  const Dim3 size = size_within(setup.shape(), random);
  const int rgb_pitch = 3 * size.x + random.pick({0, 1, random.between(2, 40)});
  image(size.x, size.y, rgb_pitch, size.x + random.pick({0, 1, random.between(2, 40)}))(setup);
}

void aligned_full(Setup& setup) {
  const auto& [grid, block] = setup.shape();
  const int width = grid.x * block.x;
  image(width, grid.y * block.y, blocks_for(3 * width, 64) * 64, blocks_for(width, 64) * 64)(setup);
}

void tight(Setup& setup) {
  const auto& [grid, block] = setup.shape();
  const int width = grid.x * block.x;
  image(width, grid.y * block.y, 3 * width, width)(setup);
}

void nearly_full(Setup& setup) {
  const auto& [grid, block] = setup.shape();
  const int width = grid.x * block.x - block.x / 8;
  image(width, grid.y * block.y - 1, 3 * width + 9, width + 3)(setup);
}

void cases(Plan& plan) {
  Random& random = plan.random();
  plan.reported({{1, 1}, {8, 4}}, image(5, 3, 16, 8));

  for (const Shape& shape : ordinary_shapes(random, Blocks::two_dimensions)) {
    plan.ordinary(shape, aligned);
  }
  for (const Shape& shape : edge_shapes(random, Blocks::two_dimensions)) {
    plan.edge(shape, windowed);
    if (shape.threads() < 100) plan.edge(shape, windowed);
  }
  plan.edge({{1, 2}, {4, 2}}, image(3, 3, 70'001, 66'000));
  plan.edge({{1, 2}, {4, 2}}, image(1, 3, 3, 1));
  plan.edge({blocks_for(kLongSide, 256), 256}, image(kLongSide, 1, 3 * kLongSide, kLongSide));
  plan.edge({{1, blocks_for(kLongSide, 256)}, {1, 256}}, image(1, kLongSide, 4, 2));

  plan.no_growth(Blocks::two_dimensions, {nearly_full, aligned_full, tight});
  plan.scale({{13, 21}, {32, 8}}, {{60, 135}, {32, 8}}, nearly_full);
}

const Registration kLab({
    .id = "07-row-pitch",
    .title = "A sheared picture",
    .kernel = {"to_grey",
               "const unsigned char* rgb, unsigned char* grey, int width, int height, "
               "int rgb_pitch, int grey_pitch"},
    .bug = Kind::uninitialized,
    .budget = "the work of the busiest thread does not grow with the image.",
    .cases = cases,
    .teaches = Lesson::row_pitch,
    .ranges = {{"blockDim", 1, 1024},
               any<unsigned char>("rgb"),
               any<unsigned char>("grey"),
               {"width", 1},
               {"height", 1},
               {"rgb_pitch", 3},
               {"grey_pitch", 1}},
    .reference_work = 40,
});

}  // namespace
}  // namespace clinic::lab
