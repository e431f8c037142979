// The special registers.
#include "sim/machine/step.hpp"
#include "sim/target.hpp"

namespace clinic::sim::machine {
namespace {

std::uint64_t along(const Dim3& size, unsigned axis) {
  return axis == 0 ? size.x : axis == 1 ? size.y : size.z;
}

std::uint64_t for_warp(const WarpStep& step, Special special) {
  const unsigned axis = step.instruction.mode % 3;
  const Launch& launch = step.machine.launch;
  if (special < Special::block_index) return along(launch.shape.block, axis);
  if (special < Special::grid_size) return along(step.block.index, axis);
  if (special < Special::lane) return along(launch.shape.grid, axis);
  switch (special) {
    case Special::warp: return step.warp.index;
    case Special::active_mask: return step.by.lanes;
    case Special::grid_workspace: step.machine.asked_for_grid = true; return launch.grid_workspace;
    case Special::multiprocessor: return step.block.resident.block % kTarget.multiprocessors;
    case Special::clock:
    case Special::timer:
      if (launch.follower != nullptr) {
        if (const auto time = launch.follower->clock(special == Special::timer)) return *time;
      }
      // Fast, so that a loop which waits for the clock is not taken for an endless one.
      return step.machine.steps * 1024;
    default: return launch.dynamic_shared;
  }
}

std::uint64_t for_lane(Special special, unsigned lane) {
  switch (special) {
    case Special::lanes_equal: return lane_bit(lane);
    case Special::lanes_below: return low_bits(lane);
    case Special::lanes_up_to: return low_bits(lane + 1);
    case Special::lanes_above: return ~low_bits(lane + 1);
    case Special::lanes_from: return ~low_bits(lane);
    default: return lane;
  }
}

}  // namespace

void read_special(const WarpStep& step) {
  const auto special = static_cast<Special>(step.instruction.mode);
  const Mask lanes = step.by.lanes;
  Row& out = step.frame.row(step.instruction.out[0]);
  step.frame.mark_written(step.instruction.out[0], lanes);
  if (special < Special::block_size) {
    const Row& index = step.warp.thread_index.at(step.instruction.mode);
    if (lanes == step.warp.live) {
      copy_row(out, index);
    } else {
      for (const unsigned lane : Lanes(lanes)) out[lane] = index[lane];
    }
  } else if (special == Special::lane ||
             (special >= Special::lanes_equal && special <= Special::lanes_from)) {
    for (const unsigned lane : Lanes(lanes)) out[lane] = for_lane(special, lane);
  } else if (special == Special::active_mask && step.machine.scatters && step.warp.diverged) {
    for (const unsigned lane : Lanes(lanes)) out[lane] = lane_bit(lane);
    if (!step.machine.lone_mask) step.machine.lone_mask = step.by.line;
  } else if (const std::uint64_t value = for_warp(step, special); lanes == step.warp.live) {
    fill_row(out, value);
  } else {
    for (const unsigned lane : Lanes(lanes)) out[lane] = value;
  }
}

}  // namespace clinic::sim::machine
