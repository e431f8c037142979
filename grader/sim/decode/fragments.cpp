#include "sim/decode/fragments.hpp"

#include <algorithm>

namespace clinic::sim::decode {
namespace {

unsigned corner_of(const Tiling& tiling, unsigned block) {
  const unsigned across = tiling.length / (4 * tiling.run);
  const unsigned stack = block / tiling.stacked;
  const unsigned down = stack / across * tiling.stacked + block % tiling.stacked;
  return 8 * down * tiling.length + stack % across * 4 * tiling.run;
}

unsigned place_in_block(const Tiling& tiling, bool is_turned, unsigned line, unsigned element) {
  return is_turned ? element * tiling.length + line : line * tiling.length + element;
}

}  // namespace

Placement fragment_of(const Tiling& tiling, bool is_turned) {
  Placement fragment{.bits = tiling.bits, .row_bits = std::max(tiling.bits, 32U)};
  for (unsigned lane = 0; lane < kWarpSize; ++lane) {
    fragment.of_lane[lane] = place_in_block(tiling, is_turned, lane / 4, lane % 4 * tiling.run);
  }
  for (unsigned i = 0; i < tiling.blocks() * tiling.run; ++i) {
    fragment.of_element.push_back(corner_of(tiling, i / tiling.run) +
                                  place_in_block(tiling, is_turned, 0, i % tiling.run));
  }
  return fragment;
}

std::vector<Placement> plain_requests(const Tiling& tiling, bool is_crosswise) {
  const bool is_turned = is_crosswise && tiling.bits == 16;
  const Placement whole = fragment_of(tiling, is_turned);
  const int each = is_crosswise && !is_turned ? 1 : static_cast<int>(tiling.run);
  std::vector<Placement> requests;
  for (auto first = whole.of_element.begin(); first != whole.of_element.end(); first += each) {
    requests.push_back({tiling.bits, 64, kAllLanes, whole.of_lane, {first, first + each}});
  }
  return requests;
}

std::vector<Placement> line_requests(const Tiling& tiling, bool is_crosswise, unsigned most) {
  const unsigned each = std::min(most, tiling.blocks());
  std::vector<Placement> requests;
  for (unsigned first = 0; first < tiling.blocks(); first += each) {
    Placement request{tiling.bits, 64, static_cast<Mask>(low_bits(8 * each))};
    for (const unsigned lane : Lanes(request.lanes)) {
      request.of_lane[lane] =
          corner_of(tiling, first + lane / 8) + place_in_block(tiling, is_crosswise, lane % 8, 0);
    }
    for (unsigned i = 0; i < 4 * tiling.run; ++i) {
      request.of_element.push_back(place_in_block(tiling, is_crosswise, 0, i));
    }
    requests.push_back(request);
  }
  return requests;
}

}  // namespace clinic::sim::decode
