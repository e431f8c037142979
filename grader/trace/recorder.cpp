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

Value value_of(std::uint64_t bits, const Array& array) {
  return {Value::State::known,
          array.type.value().number(std::as_bytes(std::span(&bits, 1)).data())};
}

// Lanes that write one element at once leave only one of their values there, and the lanes of an
// atomic are told of only after all have had their turns.
Value own_value(const sim::Access& access, unsigned lane, unsigned skip, const Array& array,
                Value left) {
  if (access.action == sim::Action::atomic_write) return {};
  const sim::Row* stored = access.values.at(skip / 8);
  if (access.action != sim::Action::write || stored == nullptr ||
      left.state != Value::State::known || access.size < array.element_size) {
    return left;
  }
  return value_of((*stored)[lane] >> (skip % 8 * 8), array);
}

Value found_value(const sim::Access& access, unsigned lane, const Array& array) {
  if (access.found == nullptr || !array.type || access.size != array.element_size) return {};
  if (sim::has_lane(access.found_unwritten, lane)) return {Value::State::garbage};
  return value_of((*access.found)[lane], array);
}

// Which of the finding's first two sites the touch is.
std::optional<std::size_t> side_of(const check::Finding& finding, const Touch& touch) {
  if (finding.element && finding.element->address - touch.address >= touch.size) return {};
  for (std::size_t side = 0; side < std::min<std::size_t>(2, finding.sites.size()); ++side) {
    const check::Site& site = finding.sites[side];
    if (site.threads && site.threads->id == touch.thread && site.line.number == touch.line &&
        site.action.value_or(touch.action) == touch.action) {
      return side;
    }
  }
  return {};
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
  if (!trace.subject) return;
  sought_.push_back({&*trace.subject, &telling_step_});
  for (auto& [finding, step] : trace.others) {
    step.reset();
    if (finding.run == trace.subject->run) sought_.push_back({&finding, &step});
  }
}

Recorder::AccessKey Recorder::key_of(const Touch& touch) {
  return {touch.thread.block,
          touch.thread.rank,
          touch.line,
          static_cast<int>(touch.action),
          static_cast<std::int64_t>(touch.array),
          touch.index};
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
  for (const Sought& sought : sought_) {
    std::optional<check::Element>& element = sought.finding->element;
    if (!element || sim::slot_of(element->address) >= sim::kSharedSlots) continue;
    if (const auto start = arrays_.address_of(element->variable.name)) {
      element->address = *start + element->offset;
    }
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
      touch.own = own_value(access, lane, skip, array, touch.value);
      touch.found = found_value(access, lane, array);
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
  const Block* block = followed_block(use.thread.block);
  if (block == nullptr) return;
  for (const auto& [finding, step, has_raced] : sought_) {
    if (!*step && finding->kind == Kind::uninitialized &&
        +use.origin.line.number == finding->line()) {
      *step = block->step.at(use.thread.rank / kWarpSize);
    }
  }
}

// False if the touch is not kept.
bool Recorder::add(Touch touch, const Block& block) {
  const std::uint32_t number = block.step.at(touch.thread.rank / kWarpSize);
  touch.time = ++time_;
  bool is_named = false;
  for (const auto& [finding, step, has_raced] : sought_) {
    const std::optional<std::size_t> side = side_of(*finding, touch);
    if (!side) continue;
    is_named |= finding->element.has_value();
    touch.is_blamed |= touch.mark != Mark::none;
    if (side == 0 && step == &telling_step_) blamed_step_ = number;
    if (!*step && (touch.mark != Mark::none || finding->kind == Kind::budget)) *step = number;
  }
  Place& latest = latest_[key_of(touch)] = {number};
  Step* step = kept_step(number);
  if (step == nullptr) return false;

  std::vector<Touch>& touches = touches_[{number, touch.thread.block, touch.thread.rank}];
  const auto same = std::ranges::find_if(touches, [&](const Touch& old) {
    return old.address == touch.address && old.action == touch.action && old.line == touch.line;
  });
  latest.position = same - touches.begin();
  if (same == touches.end()) {
    const bool has_room = touches.size() < kMostTouches || is_named;
    step->is_cut_short |= !has_room;
    has_room ? touches.push_back(touch) : latest.position.reset();
    return has_room;
  }
  ++same->count;
  if (writes(touch.action)) {
    same->value = touch.value;
    same->own = touch.own;
    same->found = touch.found;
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
  bool is_blamed = false;
  for (auto& [finding, shown_in, has_raced] : sought_) {
    if (finding->kind != Kind::race && finding->fault != check::Fault::unordered_atomics) continue;
    const std::optional<std::size_t> side = side_of(*finding, like);
    if (!side || std::exchange(has_raced.at(*side), true)) continue;
    *shown_in = step;
    is_blamed = true;
  }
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
  for (const auto& [finding, step, has_raced] : sought_) {
    if (!*step && finding->sites.front().threads.value().id.block == block &&
        (finding->kind == Kind::divergent_barrier || finding->kind == Kind::timeout)) {
      *step = number;
    }
  }
  Step* step = kept_step(number);
  if (step == nullptr || std::ranges::count(step->halts, block, &Halt::block) != 0) return;
  step->halts.insert(is_blamed ? step->halts.begin() : step->halts.end(),
                     {block, {parties.begin(), parties.end()}});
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
  // With no touch to point at, a fault shows at the end. With no fault, idle steps are passed over.
  const std::uint32_t first_busy = touches_.empty() ? first_step_ : touches_.begin()->first[0];
  trace_.telling_step =
      telling_step_.value_or(trace_.subject ? blamed_step_.value_or(last) : first_busy);
  blocks_.clear();  // Any race that it hears of from now on is of another run.
}

}  // namespace clinic::trace
