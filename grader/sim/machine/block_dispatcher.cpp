#include "sim/machine/block_dispatcher.hpp"

#include <algorithm>
#include <cstring>
#include <numeric>
#include <utility>

#include "sim/target.hpp"

namespace clinic::sim::machine {
namespace {

std::uint64_t warps_in(Dim3 block) { return (block.count() + kWarpSize - 1) / kWarpSize; }

[[noreturn]] void refuse(std::string what) {
  throw Ending{.kind = Ending::Kind::unsupported, .detail = std::move(what)};
}

}  // namespace

BlockDispatcher::BlockDispatcher(Machine& machine)
    : machine_(machine),
      random_(machine.launch.schedule),
      count_(machine.launch.shape.grid.count()) {
  if (count_ > std::numeric_limits<std::uint32_t>::max()) refuse("a grid of this many blocks");
  if (machine.program.kernel().code.empty()) refuse("a kernel with this much local memory");
  for (const auto& bytes : machine.launch.arguments) {
    const std::size_t first = arguments_.size();
    arguments_.resize(first + rows_for(bytes.size()));
    std::ranges::copy(bytes, reinterpret_cast<std::byte*>(arguments_.data() + first));
  }
  if (arguments_.size() != machine.program.kernel().parameter_rows) {
    refuse("a launch whose arguments do not fit the kernel");
  }
  if (count_ == 0 || machine.launch.schedule == 0) return;
  next_rank_ = stride_ = count_ - 1;
  if (machine.launch.schedule == 1) return;
  next_rank_ = random_.next() % count_;
  stride_ = random_.next() % count_;
  while (std::gcd(stride_, count_) != 1) ++stride_;
}

std::unique_ptr<Block> BlockDispatcher::make_seat() const {
  auto block = std::make_unique<Block>();
  block->resident.seat = seats_.size();
  const Dim3 size = machine_.launch.shape.block;
  block->warps.resize(warps_in(size));
  Dim3 index{0, 0, 0};
  for (std::uint32_t rank = 0; rank < size.count(); ++rank) {
    Warp& warp = block->warps[rank / kWarpSize];
    const unsigned lane = rank % kWarpSize;
    warp.index = rank / kWarpSize;
    warp.present |= lane_bit(lane);
    warp.thread_index[0][lane] = index.x;
    warp.thread_index[1][lane] = index.y;
    warp.thread_index[2][lane] = index.z;
    if (++index.x == size.x) index = {0, index.y + 1, index.z};
    if (index.y == size.y) index = {0, 0, index.z + 1};
  }
  for (const Warp& warp : block->warps) block->warp_order.push_back(warp.index);
  if (machine_.launch.schedule == 1) std::ranges::reverse(block->warp_order);

  for (const SharedArray& array : machine_.program.code().shared) {
    const auto index_in_window = static_cast<Slot>(block->shared.size());
    Region region{.name = array.name,
                  .space = Region::Space::shared,
                  .start = start_of(kSharedSlots + index_in_window)};
    region.own(index_in_window == SharedArray::kDynamic ? machine_.launch.dynamic_shared
                                                        : array.size);
    block->shared.push_back(std::move(region));
  }
  return block;
}

void BlockDispatcher::start_warp(Block& block, Warp& warp) {
  warp.live = warp.present;
  warp.groups.assign(1, {.lanes = warp.present});
  warp.turns = warp.interruptions = warp.refused = 0;
  warp.diverged = false;
  machine_.charge(block, machine_.program.kernel().local_size / kLocalBytesInStep);
  machine_.open_frame(warp, 0, {block.resident, warp.index, warp.present});
  const Frame frame = machine_.frame(warp, 0);
  std::uint32_t row = machine_.program.kernel().first_parameter();
  for (const std::uint64_t argument : arguments_) {
    fill_row(frame.row(row), argument);
    frame.mark_written(row++, kAllLanes);
  }
}

Block* BlockDispatcher::start_next() {
  if (started_ == count_) return nullptr;
  if (free_.empty()) {
    const std::uint64_t each = kTarget.blocks_that_fit(machine_.launch.shape.block.count(), 0, 0);
    if (seats_.size() == kTarget.multiprocessors * each) return nullptr;
    free_.push_back(seats_.emplace_back(make_seat()).get());
  }
  if (BlockSource* blocks = machine_.launch.blocks) {
    const auto rank = blocks->next_block(started_ != machine_.blocks_done);
    if (!rank) return nullptr;
    next_rank_ = *rank;
  }
  Block& block = *free_.back();
  free_.pop_back();
  ++started_;
  block.resident.block = std::exchange(next_rank_, (next_rank_ + stride_) % count_);
  block.index = machine_.launch.shape.grid.place(block.resident.block);
  block.steps = block.surcharge = block.barriers = 0;
  if (machine_.program.code().has_gate || machine_.program.code().has_copy) block.pending = {};
  if (machine_.launch.schedule > 1) random_.shuffle(std::span(block.warp_order));
  for (std::size_t i = 0; i < block.shared.size(); ++i) {
    if (i == SharedArray::kReserved) {
      std::ranges::fill(block.shared[i].storage, std::byte{0});
    } else {
      block.shared[i].fill_with_garbage();
    }
  }
  for (Warp& warp : block.warps) start_warp(block, warp);
  machine_.tell(&Observer::block_started, block.resident);
  return &block;
}

void BlockDispatcher::end(Block& block) {
  machine_.tell(&Observer::block_ended, block.resident);
  free_.push_back(&block);
  ++machine_.blocks_done;
}

}  // namespace clinic::sim::machine
