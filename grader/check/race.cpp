#include "check/race.hpp"

#include <algorithm>

namespace clinic::check {

using sim::Action;
using sim::Mask;

namespace {

// Where a fence or a compare-and-swap may excuse some of a word's accesses and not others, no few
// of them can stand for the rest, and this many of a kind are kept.
constexpr int kMostAlike = 96;

// Searching fences for an order that is not there is slow, and by now the verdict is clear.
constexpr std::uint64_t kMostRacesWithFences = 2000;

std::uint32_t bits_of(std::uint8_t bytes) { return ((bytes * 0x00204081U) & 0x01010101U) * 0xffU; }

bool may_race(const Record& a, const Record& b, RaceChecker::Finds finds) {
  if (finds == RaceChecker::Finds::atomics) {
    return is_atomic(a.action) && is_atomic(b.action) && a.action != b.action;
  }
  if (!writes(a.action) && !writes(b.action)) return false;
  if (!is_atomic(a.action) || !is_atomic(b.action)) return true;
  return a.stamp.block != b.stamp.block && std::min(a.scope, b.scope) == sim::Scope::block;
}

bool writes_for_copy(const sim::Access& access) { return access.of_copy && writes(access.action); }

bool are_alike(const Record& a, const Record& b) {
  return a.action == b.action && a.bytes == b.bytes && a.scope == b.scope;
}

// Decides whether a new access adds anything to those like it that a word already has.
class AlikeAccesses {
 public:
  explicit AlikeAccesses(const Record& newcomer) : newcomer_(newcomer) {}

  void meet(Record& old, bool ordered) {
    const Stamp& stamp = newcomer_.stamp;
    if (old.value != newcomer_.value) {
      // Of a chain of stores, the last two values are enough: nothing can equal both.
      if (ordered && other_value_ == newcomer_.value) other_value_ = old.value;
      if (ordered && other_value_ != old.value) old.stamp.lanes = 0;
    } else if (old.stamp.block == stamp.block && old.stamp.warp == stamp.warp) {
      const bool twin = old.stamp.time == stamp.time && old.line == newcomer_.line &&
                        old.line.context == newcomer_.line.context;
      old.stamp.lanes = twin      ? old.stamp.lanes | stamp.lanes
                        : ordered ? 0
                                  : old.stamp.lanes & ~stamp.lanes;
      merged |= twin;
    } else if (ordered) {
      old.stamp.lanes = 0;
    } else {
      ++others;
      other_block |= old.stamp.block != stamp.block;
      if (old.stamp.block == stamp.block) other_warps |= sim::lane_bit(old.stamp.warp);
    }
  }

  bool merged = false;
  int others = 0;
  bool other_block = false;
  Mask other_warps = 0;

 private:
  const Record& newcomer_;
  std::uint32_t other_value_ = newcomer_.value;  // until another is met
};

// The plain access is the one to mend, of two plain ones the write, and of two atomics the read.
int blame_of(const ThreadAccess& access) {
  if (access.is_copy) return -1;
  if (is_atomic(access.action)) return writes(access.action) ? 0 : 1;
  return access.action == Action::write ? 3 : 2;
}

// What the kernel's author may have trusted to order two plain accesses.
Fault fault_of(const Conflict& conflict, const Names& names, bool trusts_volatile) {
  const sim::Code& code = names.program.code();
  const auto& [fault, address, size, a, b] = conflict;
  if (fault != Fault::race) return fault;
  if (a.is_copy || b.is_copy) return Fault::race_with_copy;
  const bool in_one_warp = a.thread.block == b.thread.block &&
                           a.thread.rank / sim::kWarpSize == b.thread.rank / sim::kWarpSize;
  if (trusts_volatile && !(in_one_warp && code.has_exchange)) return Fault::race_despite_volatile;
  // The fences and atomics within a library's barriers are none of the author's.
  if (is_atomic(a.action) || is_atomic(b.action) || code.has_gate ||
      names.launch.grid_workspace != 0)
    return fault;
  if ((code.has_fence && code.has_atomic) || code.has_compare_and_swap || code.has_atomic_flag) {
    return Fault::race_despite_lock;
  }
  return code.has_exchange ? Fault::race_despite_shuffle : Fault::race;
}

}  // namespace

Finding finding_of(const Conflict& conflict, const ThreadAccess& a, const ThreadAccess& b,
                   const Names& names) {
  return {.kind = Kind::race,
          .fault = conflict.fault,
          .sites = {names.site(a.line, a.thread, a.action), names.site(b.line, b.thread, b.action)},
          .element = names.element(conflict.address, conflict.size)};
}

void RaceChecker::start(Traits traits) {
  traits_ = traits;
  ordering_ = Ordering(traits.block_threads);
}

void RaceChecker::launch_started(const sim::Program& program, const sim::Memory& /*memory*/,
                                 const sim::Launch& launch) {
  start({static_cast<std::uint32_t>(launch.shape.block.count()), program.code().has_fence,
         program.code().has_compare_and_swap, program.code().has_gate});
  ordering_.meet_at(launch.grid_workspace);
}

void RaceChecker::launch_ended(const sim::Ending& /*ending*/) {
  if (screen_ != nullptr) screen_->launch_ended();
}

void RaceChecker::block_started(sim::Resident resident) {
  if (screen_ != nullptr) screen_->block_started(resident);
  ordering_.block_started(resident);
  running_blocks_.push_back(resident.block);
  if (shared_shadows_.size() <= resident.seat) shared_shadows_.resize(resident.seat + 1);
  for (Shadow* shadow : shared_shadows_[resident.seat]) shadow->clear();
}

void RaceChecker::block_ended(sim::Resident resident) {
  if (screen_ != nullptr) screen_->block_ended(resident);
  std::erase(running_blocks_, resident.block);
  auto pending = pending_.lower_bound({resident.block, 0, 0});
  for (; pending != pending_.end() && std::get<0>(pending->first) == resident.block;
       pending = pending_.erase(pending)) {
    Conflict& race = pending->second.conflict;
    ThreadAccess& reader = race.earlier.action == Action::read ? race.earlier : race.later;
    reader.thread.rank =
        std::get<1>(pending->first) * sim::kWarpSize + sim::first_lane(pending->second.lanes);
    record(race);
  }
}

void RaceChecker::barrier_passed(sim::Resident resident, sim::Line /*line*/) {
  if (screen_ != nullptr) screen_->barrier_passed(resident);
  ordering_.barrier_passed(resident);
  for (Shadow* shadow : shared_shadows_[resident.seat]) shadow->clear();
}

Shadow& RaceChecker::shadow_of(const sim::Access& access) {
  const auto [entry, is_new] = shadows_.try_emplace(access.region, access.region->size);
  if (is_new && access.region->space == sim::Region::Space::shared) {
    shared_shadows_[access.by.resident.seat].push_back(&entry->second);
  }
  return entry->second;
}

template <class Act>
void RaceChecker::for_each_visit(const sim::Access& access, Act act) {
  const sim::Row& offsets = *access.offsets;
  const bool has_value = access.action == Action::write;
  const unsigned size = std::min<unsigned>(access.size, Shadow::kWord);
  Visit visit{access, access.by, 0, {ordering_.stamp(access.by), access.action}};
  visit.record.line = access.by.line;
  if (is_atomic(access.action)) visit.record.scope = access.scope;
  if (finds_ == Finds::atomics && is_atomic(access.action) && !access.changes) {
    visit.record.action = Action::atomic_read;
  }
  for (unsigned part = 0; part < access.size / size; ++part) {
    const auto value_of = [&](unsigned lane) -> std::uint32_t {
      if (!has_value) return 0;
      return ((*access.values[part / 2])[lane] >> (part % 2 * 32)) & sim::low_bits(8 * size);
    };
    for (Mask rest = access.by.lanes; rest != 0;) {
      const std::uint64_t offset = offsets[sim::first_lane(rest)];
      const std::uint32_t value = value_of(sim::first_lane(rest));
      const Mask before = rest;
      do {
        rest &= rest - 1;
      } while (rest != 0 && offsets[sim::first_lane(rest)] == offset &&
               value_of(sim::first_lane(rest)) == value);
      visit.by.lanes = visit.record.stamp.lanes = before & ~rest;
      visit.word = offset / Shadow::kWord + part;
      visit.record.bytes = sim::low_bits(size) << (offset % Shadow::kWord);
      visit.record.value = value << (offset % Shadow::kWord * 8);
      act(visit);
    }
  }
}

void RaceChecker::accessed(const sim::Access& access) {
  if (is_atomic(access.action)) ordering_.atomic(access);
  if (writes_for_copy(access)) return record_landing(access);
  check_all(access);
}

void RaceChecker::mbarrier_used(const sim::Access& access) {
  if (finds_ == Finds::races) check_all(access);
}

// What came before the copy was checked as it started, and what came since is the copy checker's.
// Whatever follows the copy follows those too, so they can be forgotten.
void RaceChecker::record_landing(const sim::Access& access) {
  Shadow& shadow = shadow_of(access);
  for_each_visit(access, [&](const Visit& visit) {
    Record landed = visit.record;
    landed.stamp.warp += Stamp::kCopyWarp;
    landed.stamp.time = Stamp::kCopyTime + access.serial;
    shadow.for_each(visit.word, [](Record& old) { old.stamp.lanes = 0; });
    shadow.add(visit.word, landed);
  });
}

void RaceChecker::check_all(const sim::Access& access) {
  if (access.region->read_only || (traits_.has_fence && races_ > kMostRacesWithFences)) return;
  if (sim::is_toolkits(*access.region)) return;
  if (finds_ == Finds::nothing && access.region->space == sim::Region::Space::shared) return;
  if ((screen_ != nullptr && screen_->clears(access)) || finds_ == Finds::nothing) return;
  Shadow& shadow = shadow_of(access);
  if (access.compares) {
    for_each_visit(access, [&](const Visit& visit) { excuse_reads(shadow, visit); });
  }
  for_each_visit(access, [&](const Visit& visit) { check(shadow, visit); });
}

// From here on the compare-and-swap's own record meets whatever those reads would have.
void RaceChecker::excuse_reads(Shadow& shadow, const Visit& visit) {
  const Stamp& stamp = visit.record.stamp;
  shadow.for_each(visit.word, [&](Record& old) {
    if (old.action == Action::read && old.stamp.block == stamp.block &&
        old.stamp.warp == stamp.warp) {
      old.stamp.lanes &= ~stamp.lanes;
    }
  });
  const auto pending = pending_.find(
      {stamp.block, stamp.warp, visit.access.region->start + visit.word * Shadow::kWord});
  if (pending == pending_.end() || (pending->second.lanes &= ~stamp.lanes) != 0) return;
  pending->second.conflict.fault = Fault::read_before_compare_and_swap;
  record(pending->second.conflict);
  pending_.erase(pending);
}

void RaceChecker::check(Shadow& shadow, const Visit& visit) {
  const Record& now = visit.record;
  AlikeAccesses alikes(now);
  bool raced = false;
  shadow.for_each(visit.word, [&](Record& old) {
    if ((old.bytes & now.bytes) == 0) return;
    const bool rival = may_race(old, now, finds_);
    const bool alike = are_alike(old, now) && !old.stamp.is_copy();
    bool ordered = ordering_.plainly_ordered(old.stamp, visit.by);
    if (!ordered && (rival || (alike && traits_.has_fence && !is_atomic(now.action)) ||
                     (alike && traits_.has_gate && alikes.others >= kMostAlike / 2))) {
      const auto [unordered, unfenced] = ordering_.compare(old.stamp, visit.by);
      ordered = !unordered;
      if (rival && unordered) raced |= judge(old, visit, *unordered);
      if (rival && unfenced) {
        record(conflict(Fault::reader_without_fence, old, visit, *unfenced));
      }
    }
    if (alike) alikes.meet(old, ordered);
  });
  if (now.action == Action::write && !std::has_single_bit(now.stamp.lanes)) [[unlikely]] {
    const Mask lanes = now.stamp.lanes;
    record(conflict(Fault::same_value_stores, now, visit,
                    {sim::first_lane(lanes), sim::first_lane(lanes & (lanes - 1))}));
  }
  if (raced || alikes.merged || writes_for_copy(visit.access)) return;

  // A later access is in at most one of two warps, and in no block that has ended. But a gate can
  // order it after those two warps, and not after a third.
  const bool excusable =
      traits_.has_fence || (traits_.has_compare_and_swap && now.action == Action::read);
  const bool stood_for =
      excusable || running_blocks_.size() > 1
          ? alikes.others >= kMostAlike
          : alikes.other_block || (traits_.has_gate ? alikes.others >= kMostAlike
                                                    : std::popcount(alikes.other_warps) >= 2);
  if (!stood_for) shadow.add(visit.word, now);
}

// True for a race.
bool RaceChecker::judge(const Record& earlier, const Visit& visit, LanePair lanes) {
  const Record& later = visit.record;
  Conflict found = conflict(Fault::race, earlier, visit, lanes);
  if (earlier.action == Action::write && later.action == Action::write &&
      ((earlier.value ^ later.value) & bits_of(earlier.bytes & later.bytes)) == 0) {
    found.fault = Fault::same_value_stores;
  }
  const Record& reader = earlier.action == Action::read ? earlier : later;
  if (traits_.has_compare_and_swap && reader.action == Action::read &&
      (is_atomic(earlier.action) || is_atomic(later.action)) &&
      std::ranges::count(running_blocks_, reader.stamp.block) != 0) {
    const PendingKey key{reader.stamp.block, reader.stamp.warp,
                         visit.access.region->start + visit.word * Shadow::kWord};
    pending_.try_emplace(key, PendingRace{0, found}).first->second.lanes |=
        racing_lanes(earlier, visit, &reader == &earlier);
    return false;
  }
  record(found);
  if (found.fault != Fault::race) return false;
  if (!on_race_) return true;
  for (const bool of_earlier : {true, false}) {
    ThreadAccess access = of_earlier ? found.earlier : found.later;
    for (const unsigned lane : sim::Lanes(racing_lanes(earlier, visit, of_earlier))) {
      access.thread.rank += lane - access.thread.rank % sim::kWarpSize;
      on_race_(access, found.address);
    }
  }
  return true;
}

// The lanes of one of the two accesses that are unordered with some lane of the other.
Mask RaceChecker::racing_lanes(const Record& earlier, const Visit& visit, bool of_earlier) const {
  Mask racing = 0;
  for (const unsigned lane : sim::Lanes(of_earlier ? earlier.stamp.lanes : visit.by.lanes)) {
    Stamp stamp = earlier.stamp;
    sim::Actors by = visit.by;
    (of_earlier ? stamp.lanes : by.lanes) = sim::lane_bit(lane);
    if (ordering_.compare(stamp, by).unordered) racing |= sim::lane_bit(lane);
  }
  return racing;
}

Conflict RaceChecker::conflict(Fault fault, const Record& earlier, const Visit& visit,
                               LanePair lanes) {
  const Record& later = visit.record;
  const unsigned byte = std::countr_zero(static_cast<unsigned>(earlier.bytes & later.bytes));
  const sim::Thread first{earlier.stamp.block, earlier.stamp.rank(lanes.earlier)};
  return {fault,
          visit.access.region->start + visit.word * Shadow::kWord + byte,
          visit.access.size,
          {first, earlier.line, earlier.action, earlier.scope, earlier.stamp.is_copy()},
          {visit.by.thread(lanes.later), later.line, later.action, later.scope,
           writes_for_copy(visit.access)}};
}

void RaceChecker::record(const Conflict& conflict) {
  conflicts_.add(conflict, static_cast<int>(conflict.fault), sim::slot_of(conflict.address),
                 conflict.earlier.line, conflict.later.line);
  if (conflict.fault != Fault::race) return;
  ++races_;
  if (!on_race_) return;
  on_race_(conflict.earlier, conflict.address);
  on_race_(conflict.later, conflict.address);
}

void RaceChecker::report(const Names& names, Report& report) {
  const bool trusts_volatile = std::ranges::any_of(conflicts(), [&](const auto& entry) {
    const auto& [fault, address, size, a, b] = entry.event;
    return fault == Fault::race && (names.is_volatile(a.line) || names.is_volatile(b.line));
  });
  for (const auto& [conflict, count] : conflicts()) {
    auto [fault, address, size, a, b] = conflict;
    if (races_ != 0 && is_harmless(fault)) continue;
    const bool about_order =
        fault == Fault::same_value_stores || fault == Fault::reader_without_fence;
    if (about_order || blame_of(b) > blame_of(a)) std::swap(a, b);
    Finding& finding = report.findings.emplace_back(finding_of(conflict, a, b, names));
    finding.count = count;
    finding.fault = finds_ == Finds::atomics && fault == Fault::race
                        ? Fault::unordered_atomics
                        : fault_of(conflict, names, trusts_volatile);
  }
}

}  // namespace clinic::check
