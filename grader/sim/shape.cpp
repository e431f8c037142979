#include "sim/shape.hpp"

#include <fmt/core.h>

#include <utility>

#include "sim/target.hpp"

namespace clinic::sim {

bool is_launchable(const Shape& shape) {
  const auto within = [](Dim3 size, const int* most) {
    return size.x >= 1 && size.x <= most[0] && size.y >= 1 && size.y <= most[1] && size.z >= 1 &&
           size.z <= most[2];
  };
  return within(shape.grid, kTarget.grid) && within(shape.block, kTarget.block) &&
         std::cmp_less_equal(shape.block.count(), kTarget.block_threads);
}

std::string place_text(Dim3 place) { return fmt::format("({},{},{})", place.x, place.y, place.z); }

std::string size_text(Dim3 size, const char* separator) {
  std::string text = std::to_string(size.x);
  if (size.y != 1 || size.z != 1) text += separator + std::to_string(size.y);
  if (size.z != 1) text += separator + std::to_string(size.z);
  return text;
}

std::string launch_text(const Shape& shape) {
  const auto part = [](Dim3 size) {
    return size.count() == size.x ? size_text(size, ",") : "(" + size_text(size, ",") + ")";
  };
  return fmt::format("<<<{}, {}>>>", part(shape.grid), part(shape.block));
}

}  // namespace clinic::sim
