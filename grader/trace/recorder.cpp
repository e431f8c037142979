#include "trace/recorder.hpp"

#include <algorithm>
#include <limits>
#include <utility>

namespace clinic::trace {
namespace {

using check::Kind;
using sim::kWarpSize;

constexpr std::uint32_t kNever = std::numeric_limits<std::uint32_t>::max();

std::int64_t index_in(const Array& array, sim::Address address) {
  if (array.space == check::Space::none) return 0;
  const sim::Address start = array.address.value_or(sim::start_of(sim::slot_of(address)));
  return check::floor_divide(static_cast<std::int64_t>(address - start), array.element_size);
}

Value value_in(const sim::Region& region, const Array& array, std::int64_t index) {
  if (!array.holds(index)) return {};
  const std::int64_t at = index * array.element_size;
  const std::uint64_t end = at + array.element_size;
  if (region.definedness.next_unwritten(at, end) != end) return {Value::State::garbage};
  return array.type ? Value{Value::State::known, array.type->number(region.data + at)} : Value{};
}

void note_unseen_write(Array& array, std::int64_t index, std::uint32_t step) {
  if (!array.holds(index)) return;
  array.first_unseen_write.resize(array.count, kNever);
  array.first_unseen_write[index] = std::min(array.first_unseen_write[index], step);
}

}  // namespace

std::uint32_t Recorder::Block::latest_step() const { return std::ranges::max(step); }

Recorder::Recorder(Arrays& arrays, Trace& trace, std::uint32_t first_step)
    : arrays_(arrays), trace_(trace), first_step_(first_step) {
  for (const auto [block, rank] : trace.threads) {
    blocks_[block].followed.at(rank / kWarpSize) |= sim::lane_bit(rank % kWarpSize);
  }
  for (std::uint32_t i = 0; i < kMostSteps; ++i) steps_.push_back({.number = first_step + i});
}

Recorder::AccessKey Recorder::key_of(const Touch& touch) {
  return {touch.thread.block,
          touch.thread.rank,
          touch.line,
          static_cast<int>(touch.action),
          static_cast<std::int64_t>(touch.array),
          touch.index};
}

bool Recorder::is_about(Kind kind) const { return trace_.subject && trace_.subject->kind == kind; }

// Which of the subject's first two sites the touch is.
std::optional<std::size_t> Recorder::side_of(const Touch& touch) const {
  const auto& subject = trace_.subject;
  if (!subject || (subject->element && subject->element->address - touch.address >= touch.size)) {
    return std::nullopt;
  }
  for (std::size_t side = 0; side < std::min(has_raced_.size(), subject->sites.size()); ++side) {
    const check::Site& site = subject->sites[side];
    if (site.threads.value().id == touch.thread && site.line.number == touch.line &&
        site.action.value_or(touch.action) == touch.action) {
      return side;
    }
  }
  return std::nullopt;
}

Recorder::Block* Recorder::followed_block(std::uint32_t block) {
  const auto found = blocks_.find(block);
  return found == blocks_.end() ? nullptr : &found->second;
}

Recorder::Block* Recorder::block_following(sim::Thread thread) {
  Block* block = followed_block(thread.block);
  const sim::Mask lanes = block == nullptr ? 0 : block->followed.at(thread.rank / kWarpSize);
  return sim::has_lane(lanes, thread.rank % kWarpSize) ? block : nullptr;
}

Step* Recorder::kept_step(std::uint32_t number) {
  return number - first_step_ < kMostSteps ? &steps_[number - first_step_] : nullptr;
}

// Memory that the host shares lies elsewhere in each process of host code.
void Recorder::launch_started(const sim::Program& /*program*/, const sim::Memory& /*memory*/,
                              const sim::Launch& /*launch*/) {
  if (!trace_.subject || !trace_.subject->element) return;
  check::Element& element = *trace_.subject->element;
  if (sim::slot_of(element.address) >= sim::kSharedSlots) return;
  if (const auto start = arrays_.address_of(element.variable.name)) {
    element.address = *start + element.offset;
  }
}

void Recorder::accessed(const sim::Access& access) {
  const Block* block = followed_block(access.by.resident.block);
  if (block == nullptr && access.region->space == sim::Region::Space::shared) return;
  sim::Mask lanes = access.by.lanes;
  if (!writes(access.action)) lanes &= block == nullptr ? 0 : block->followed.at(access.by.warp);
  for (const unsigned lane : sim::Lanes(lanes)) add_elements(access, lane, block);
}

void Recorder::add_elements(const sim::Access& access, unsigned lane, const Block* block) {
  const sim::Actors& by = access.by;
  const sim::Address first = access.region->start + (*access.offsets)[lane];
  const std::size_t number = arrays_.find(first, by.resident.block);
  Array& array = arrays_[number];
  const bool followed = block != nullptr && sim::has_lane(block->followed.at(by.warp), lane);
  const auto size = static_cast<unsigned>(std::min<std::int64_t>(access.size, array.element_size));
  for (unsigned skip = 0; skip < access.size; skip += size) {
    Touch touch{by.thread(lane), static_cast<int>(by.line.number), access.action, number,
                index_in(array, first + skip)};
    if (followed) {
      touch.value = value_in(*access.region, array, touch.index);
      touch.address = first + skip;
      touch.size = size;
      if (access.action != sim::Action::write && touch.value.state == Value::State::garbage &&
          is_reported_unwritten(access)) {
        touch.mark = Mark::unwritten;
      }
    }
    if (!(followed && add(touch, *block)) && writes(access.action)) {
      note_unseen_write(array, touch.index, block == nullptr ? 0 : block->step.at(by.warp));
    }
  }
}

// Reading garbage is no fault until it is used, which only the checker knows.
bool Recorder::is_reported_unwritten(const sim::Access& access) const {
  return std::ranges::any_of(trace_.findings, [&](const check::Finding& finding) {
    return finding.fault == check::Fault::unwritten_memory &&
           finding.line() == +access.by.line.number &&
           sim::slot_of(finding.element.value().address) == sim::slot_of(access.region->start);
  });
}

void Recorder::strayed(const sim::Stray& stray) {
  const Block* block = block_following(stray.thread);
  if (block == nullptr) return;
  const std::size_t number = arrays_.find(stray.address, stray.thread.block);
  add({.thread = stray.thread,
       .line = static_cast<int>(stray.line.number),
       .action = stray.action,
       .array = number,
       .index = index_in(arrays_[number], stray.address),
       .mark = Mark::stray,
       .address = stray.address,
       .size = stray.size},
      *block);
}

void Recorder::matrix_failed(const sim::BadMatrix& bad) {
  if (bad.address == 0) return halt(bad.by.resident.block, std::array{bad.callers()});
  strayed({sim::Stray::Reason::misaligned, bad.by.thread(bad.lane), bad.by.line, bad.action,
           bad.size, bad.address});
}

// A variable or a lane has no cell, so its use is all there is to point at.
void Recorder::used_unwritten(const sim::UnwrittenUse& use) {
  if (telling_step_ || !is_about(Kind::uninitialized)) return;
  const Block* block = followed_block(use.thread.block);
  if (block != nullptr && +use.origin.line.number == trace_.subject->line()) {
    telling_step_ = block->step.at(use.thread.rank / kWarpSize);
  }
}

// False if the touch is not kept.
bool Recorder::add(Touch touch, const Block& block) {
  const std::uint32_t number = block.step.at(touch.thread.rank / kWarpSize);
  touch.time = ++time_;
  const std::optional<std::size_t> side = side_of(touch);
  touch.is_blamed = side && touch.mark != Mark::none;
  if (side == 0) blamed_step_ = number;
  if (side && !telling_step_ && (touch.is_blamed || is_about(Kind::budget))) telling_step_ = number;
  Place& latest = latest_[key_of(touch)] = {number};
  Step* step = kept_step(number);
  if (step == nullptr) return false;

  std::vector<Touch>& touches = touches_[{number, touch.thread.block, touch.thread.rank}];
  const auto same = std::ranges::find_if(touches, [&](const Touch& old) {
    return old.address == touch.address && old.action == touch.action && old.line == touch.line;
  });
  latest.position = same - touches.begin();
  if (same == touches.end()) {
    const bool has_room = touches.size() < kMostTouches || (side && trace_.subject->element);
    step->is_cut_short |= !has_room;
    has_room ? touches.push_back(touch) : latest.position.reset();
    return has_room;
  }
  if (writes(touch.action)) {
    same->value = touch.value;
    same->time = touch.time;
  }
  return true;
}

// If an access races, so does any later one like it, so the latest is the one to mark.
void Recorder::raced(const check::ThreadAccess& access, sim::Address address) {
  if (block_following(access.thread) == nullptr) return;
  const std::size_t array = arrays_.find(address, access.thread.block);
  const Touch like{.thread = access.thread,
                   .line = static_cast<int>(access.line.number),
                   .action = access.action,
                   .array = array,
                   .index = index_in(arrays_[array], address),
                   .address = address,
                   .size = 1};
  const auto latest = latest_.find(key_of(like));
  if (latest == latest_.end()) return;
  const auto [step, position] = latest->second;
  const bool is_told = is_about(Kind::race) ||
                       (trace_.subject && trace_.subject->fault == check::Fault::unordered_atomics);
  const std::optional<std::size_t> side = is_told ? side_of(like) : std::nullopt;
  const bool is_blamed = side && !std::exchange(has_raced_.at(*side), true);
  if (is_blamed) telling_step_ = step;
  if (!position) return;
  Touch& touch = touches_[{step, like.thread.block, like.thread.rank}][*position];
  touch.mark = Mark::race;
  touch.is_blamed |= is_blamed;
}

void Recorder::end_step(std::uint32_t number, Step::End end, sim::Line line) {
  Step* step = kept_step(number);
  if (step == nullptr || step->end >= end) return;
  step->end = end;
  step->end_line = line.number;
}

void Recorder::barrier_passed(sim::Resident resident, sim::Line line) {
  Block* block = followed_block(resident.block);
  if (block == nullptr) return;
  end_step(block->latest_step(), Step::End::barrier, line);
  block->step.fill(block->latest_step() + 1);
}

void Recorder::warp_synced(const sim::Actors& by) {
  if (Block* block = followed_block(by.resident.block)) {
    end_step(block->step.at(by.warp)++, Step::End::warp_sync, by.line);
  }
}

void Recorder::halt(std::uint32_t block, std::span<const sim::Party> parties) {
  const Block* followed = followed_block(block);
  if (followed == nullptr) return;
  const std::uint32_t number = followed->latest_step();
  const bool is_blamed = trace_.subject && trace_.blamed().block == block;
  if (is_blamed && !telling_step_ &&
      (is_about(Kind::divergent_barrier) || is_about(Kind::timeout))) {
    telling_step_ = number;
  }
  Step* step = kept_step(number);
  if (step != nullptr && (!step->halt || is_blamed)) {
    step->halt = {block, {parties.begin(), parties.end()}};
  }
}

void Recorder::barriers_differ(std::span<const sim::Party> parties) {
  halt(parties.front().first.block, parties);
}

void Recorder::barrier_failed(const sim::BadBarrier& bad) {
  if (!bad.parties.empty()) halt(bad.thread.block, bad.parties);
}

// A warp's step ends at a gate, and what it does next is drawn after all that has happened so far.
void Recorder::gate_passed(const sim::Actors& by, sim::Gate gate) {
  Block* block = followed_block(by.resident.block);
  if (block == nullptr || !block->steps_after_gate.contains(gate)) return;
  std::uint32_t& step = block->step.at(by.warp);
  step = std::max(step, block->steps_after_gate[gate]);
}

void Recorder::gate_opened(sim::Resident resident, sim::Gate gate, sim::Line line) {
  Block* block = followed_block(resident.block);
  if (block == nullptr) return;
  end_step(block->latest_step(), Step::End::barrier, line);
  block->steps_after_gate[gate] = block->latest_step() + 1;
}

void Recorder::mask_failed(const sim::BadMask& bad) {
  const std::uint32_t rank = bad.thread.rank;
  std::vector<sim::Party> parties{
      {sim::ThreadState::at_warp_sync, bad.line, bad.line, bad.thread, rank, 1}};
  parties[0].lanes.at(rank / kWarpSize) = sim::lane_bit(rank % kWarpSize);
  if (bad.absent.threads != 0) parties.push_back(bad.absent);
  halt(bad.thread.block, parties);
}

void Recorder::launch_ended(const sim::Ending& ending) {
  if (!ending.parties.empty()) halt(ending.thread.block, ending.parties);
  std::uint32_t last = 0;
  for (const auto& [rank, block] : blocks_) last = std::max(last, block.latest_step());
  if (ending.kind != sim::Ending::Kind::finished) end_step(last, Step::End::stopped, ending.line);
  for (const auto& [key, touches] : touches_) {
    std::ranges::copy(touches, std::back_inserter(kept_step(key[0])->touches));
  }
  std::erase_if(steps_, [&](const Step& step) { return step.number > last; });

  trace_.steps = std::move(steps_);
  trace_.step_count = last + 1;
  // With no touch to point at, a fault shows at the end.
  trace_.telling_step = telling_step_.value_or(trace_.subject ? blamed_step_.value_or(last) : 0);
  blocks_.clear();  // Any race that it hears of from now on is of another run.
}

}  // namespace clinic::trace
