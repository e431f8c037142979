#include "check/screen.hpp"

#include <algorithm>

#include "sim/runs.hpp"

namespace clinic::check {
namespace {

using Depth = Scrutiny::Depth;

enum Uses : unsigned { kReads = 1, kWrites = 2, kAtomics = 4 };

// The middle of a tag. Its low 10 bits are a thread's rank, except in the modes for many.
enum Mode : std::uint32_t {
  kOneReads = 0,
  kManyRead = 1 << 10,
  kOneWrites = 2 << 10,
  kManyUpdate = 3 << 10,
  kNextInterval = 4 << 10,
};

// A place has one mark if it is read, the other if it has atomics, and both if it is written. So
// two blocks conflict where one has the one mark and the other the other.
constexpr std::uint64_t kReadMark = 1;
constexpr std::uint64_t kAtomicMark = std::uint64_t{1} << 32;

unsigned use_of(sim::Action action) {
  return is_atomic(action) ? kAtomics : writes(action) ? kWrites : kReads;
}

bool is_global(const sim::Region& region) { return region.space != sim::Region::Space::shared; }

}  // namespace

Scrutiny ScreenPlan::of(sim::Address region) const {
  const std::lock_guard lock(mutex_);
  const auto found = regions_.find(region);
  return found == regions_.end() ? Scrutiny{} : found->second;
}

void ScreenPlan::heed(const Doubt& doubt) {
  const std::lock_guard lock(mutex_);
  Scrutiny& known = regions_[doubt.region];
  known = {std::max(known.depth, doubt.needed.depth), std::min(known.grain, doubt.needed.grain)};
}

Scrutiny GlobalMarks::scrutiny_for(const sim::Access& first) const {
  const Scrutiny planned = plan_.of(first.region->start);
  return {planned.depth, std::min(planned.grain, first.size)};
}

GlobalMarks::Marks& GlobalMarks::marks_for(const sim::Access& first) {
  const std::lock_guard lock(mutex_);
  return regions_.try_emplace(first.region, scrutiny_for(first), first.region->size).first->second;
}

void Screen::Watch::doubt() const {
  throw Doubt{region->start,
              {scrutiny.depth == Depth::phases ? Depth::owners : Depth::exact, scrutiny.grain}};
}

std::uint32_t& Screen::Watch::entry_for(std::uint64_t number) {
  for (std::uint64_t at = number * 0x9e3779b97f4a7c15 >> 32;; ++at) {
    std::uint32_t& entry = table[at & (table.size() - 1)];
    if (entry == 0 || pages[entry - 1].number == number) return entry;
  }
}

Screen::Page& Screen::Watch::page(std::uint64_t number) {
  if (global == nullptr) return pages[number];
  if (2 * pages.size() >= table.size()) {
    table.assign(std::max<std::size_t>(4 * table.size(), 16), 0);
    for (std::size_t i = 0; i < pages.size(); ++i) entry_for(pages[i].number) = i + 1;
  }
  std::uint32_t& entry = entry_for(number);
  if (entry == 0) {
    pages.push_back({number});
    entry = pages.size();
  }
  return pages[entry - 1];
}

void Screen::block_started(sim::Resident resident) {
  if (seats_.size() <= resident.seat) seats_.resize(resident.seat + 1);
  barrier_passed(resident);
}

void Screen::barrier_passed(sim::Resident resident) {
  Seat& seat = seats_[resident.seat];
  seat.interval += kNextInterval;
  for (Watch& watch : seat.watches) {
    if (watch.global == nullptr && std::exchange(watch.uses, 0) == kWrites)
      std::ranges::fill(watch.written, 0);
    if (seat.interval != 0) continue;
    for (Page& page : watch.pages) page.tags = {};
  }
  seat.interval = std::max<Tag>(seat.interval, kNextInterval);
}

void Screen::block_ended(sim::Resident resident) {
  for (Watch& watch : seats_[resident.seat].watches) {
    if (watch.global == nullptr || watch.pages.empty()) continue;
    for (const Page& page : watch.pages) {
      const std::uint64_t others = watch.global->words[page.number].fetch_or(page.marks);
      if ((std::rotl(others, 32) & page.marks) != 0) watch.doubt();
    }
    watch.table.assign(std::bit_ceil(2 * watch.pages.size() + 1), 0);
    watch.pages.clear();
  }
}

void Screen::launch_ended() {
  for (std::uint32_t seat = 0; seat < seats_.size(); ++seat) block_ended({0, seat});
}

Screen::Watch& Screen::watch_for(const sim::Access& access, Seat& seat) {
  const sim::Region& region = *access.region;
  auto found = std::ranges::lower_bound(seat.watches, region.start, {},
                                        [](const Watch& watch) { return watch.region->start; });
  if (found != seat.watches.end() && found->region == &region) return *found;
  Watch watch{&region};
  if (is_global(region)) {
    watch.global = &global_.marks_for(access);
    watch.scrutiny = watch.global->scrutiny;
    deepest_global_ = std::max(deepest_global_, watch.scrutiny.depth);
  } else {
    watch.scrutiny = global_.scrutiny_for(access);
    const std::uint64_t places = region.size / watch.scrutiny.grain;
    if (watch.scrutiny.depth == Depth::phases) watch.written.resize(places / 64 + 1);
    if (watch.scrutiny.depth == Depth::owners) watch.pages.resize(places / 32 + 1);
  }
  seat.recent = {};
  return *seat.watches.insert(found, std::move(watch));
}

bool Screen::clears(const sim::Access& access) {
  // A kernel's heap has a region for each thread, and each doubt would cost a whole run.
  if (access.region->on_heap) {
    deepest_global_ = Depth::exact;
    return false;
  }
  Seat& seat = seats_[access.by.resident.seat];
  const sim::Slot slot = sim::slot_of(access.region->start);
  Watch*& recent = seat.recent[(slot + slot / sim::kSharedSlots * 8) % seat.recent.size()];
  if (recent == nullptr || recent->region != access.region) [[unlikely]]
    recent = &watch_for(access, seat);
  Watch& watch = *recent;
  if (watch.scrutiny.depth == Depth::exact) return false;
  if ((access.of_copy && writes(access.action)) ||
      (access.scope == sim::Scope::block && watch.global != nullptr)) [[unlikely]] {
    throw Doubt{access.region->start, {Depth::exact}};
  }
  if (watch.scrutiny.depth == Depth::phases && watch.uses == use_of(access.action) &&
      watch.uses != kWrites) {
    return true;
  }
  if (access.size < watch.scrutiny.grain) [[unlikely]]
    throw Doubt{access.region->start, {watch.scrutiny.depth, access.size}};
  watch.scrutiny.depth == Depth::phases ? check_phases(access, watch)
                                        : check_owners(access, watch, seat.interval);
  return true;
}

void Screen::check_phases(const sim::Access& access, Watch& watch) {
  const unsigned use = use_of(access.action);
  if (watch.uses != use) {
    if (watch.global != nullptr) watch.uses = watch.global->uses.fetch_or(use);
    if (!std::has_single_bit(watch.uses |= use)) watch.doubt();
  }
  if (use != kWrites) return;
  const int shift = std::countr_zero(watch.scrutiny.grain);
  for_each_run(access, [&](std::uint64_t first, std::uint64_t end, sim::Mask lanes) {
    if (end - first != std::uint64_t{access.size} * std::popcount(lanes)) watch.doubt();
    sim::for_each_word<64>(first >> shift, end >> shift, [&](std::uint64_t at, std::uint64_t bits) {
      const std::uint64_t before = watch.global != nullptr
                                       ? watch.global->words[at].fetch_or(bits)
                                       : std::exchange(watch.written[at], watch.written[at] | bits);
      if ((before & bits) != 0) watch.doubt();
    });
  });
}

void Screen::check_owners(const sim::Access& access, Watch& watch, Tag interval) {
  const unsigned use = use_of(access.action);
  const std::uint64_t mark = (use == kAtomics ? 0 : kReadMark) | (use == kReads ? 0 : kAtomicMark);
  const int shift = std::countr_zero(watch.scrutiny.grain);
  const std::uint64_t places = access.size >> shift;
  Page* page = nullptr;
  std::uint64_t number = ~std::uint64_t{0};
  bool conflicts = false;
  for (const unsigned lane : sim::Lanes(access.by.lanes)) {
    const Tag reader = interval | kOneReads | access.by.thread(lane).rank;
    const Tag writer = reader | kOneWrites;
    const std::uint64_t first = (*access.offsets)[lane] >> shift;
    if (std::exchange(number, first / 32) != first / 32) page = &watch.page(number);
    for (std::uint64_t at = first % 32; at < first % 32 + places; ++at) {
      page->marks |= mark << at;
      Tag& tag = page->tags[at];
      const bool is_new = tag < interval;
      const bool is_own = (tag | kOneWrites) == writer;
      if (use == kReads) {
        conflicts |= !is_new && !is_own && (tag & kOneWrites) != 0;
        tag = is_new ? reader : is_own ? tag : interval | kManyRead;
      } else if (use == kWrites) {
        conflicts |= !is_new && !is_own;
        tag = writer;
      } else {
        conflicts |= !is_new && tag != (interval | kManyUpdate);
        tag = interval | kManyUpdate;
      }
    }
  }
  if (conflicts) watch.doubt();
}

}  // namespace clinic::check
