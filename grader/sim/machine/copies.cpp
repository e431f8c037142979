// Asynchronous copies. Each reads its source as it starts, and writes as late as a GPU may: when a
// thread waits for it.
#include <algorithm>
#include <bit>
#include <cstring>

#include "sim/machine/step.hpp"

namespace clinic::sim::machine {
namespace {

constexpr std::size_t kMostCopiesOfWarp = 1 << 16;

Copy event_of(const PendingCopy& copy, Mask lanes) {
  Copy event{{copy.by, copy.source, &copy.from, copy.size, Action::read},
             {copy.by, copy.destination, &copy.to, copy.size, Action::write},
             &copy.bytes};
  event.from.by.lanes = lanes & copy.readers;
  event.from.reads = event.from.of_copy = event.to.of_copy = true;
  event.to.by.lanes = event.to.stored = lanes;
  event.to.values = {copy.values.data(), &copy.values[1]};
  event.to.serial = copy.serial;
  return event;
}

void read_source(PendingCopy& copy, unsigned lane) {
  const Region& source = *copy.source;
  for (std::uint64_t skip = 0; skip < copy.bytes[lane]; skip += 8) {
    const std::uint64_t offset = copy.from[lane] + skip;
    const std::size_t size = std::min<std::uint64_t>(copy.bytes[lane] - skip, 8);
    std::memcpy(&copy.values.at(skip / 8)[lane], source.data + offset, size);
    const std::uint64_t bits = source.definedness.unwritten_at(offset, size);
    if (bits == 0) continue;
    const std::uint64_t first = offset + std::countr_zero(bits) / 8;
    copy.unwritten.resize(std::size_t{2} * kWarpSize);
    copy.unwritten[std::size_t{2} * lane + skip / 8] = {
        bits, source.definedness.origin_at(first, {Origin::Kind::memory, copy.by.line,
                                                   copy.by.thread(lane), source.start + first})};
  }
}

// An access has a power of two for its size, so a lane that reads 12 bytes has a part in two.
void tell_reads(const Machine& machine, const PendingCopy& copy) {
  Access read = event_of(copy, copy.by.lanes).from;
  Row offsets = copy.from;
  read.offsets = &offsets;
  for (; read.size != 0; read.size /= 2) {
    read.by.lanes = 0;
    for (const unsigned lane : Lanes(copy.readers)) {
      if ((copy.bytes[lane] & read.size) != 0) read.by.lanes |= lane_bit(lane);
    }
    if (read.by.lanes != 0) machine.tell(&Observer::accessed, read);
    for (const unsigned lane : Lanes(read.by.lanes)) offsets[lane] += read.size;
  }
}

void land(const WarpStep& step, PendingCopy& copy, Mask lanes) {
  Region& region = *copy.destination;
  const std::size_t size = std::min(copy.size, 8U);
  for (const unsigned lane : Lanes(lanes)) {
    for (std::size_t half = 0; half < rows_for(copy.size); ++half) {
      const std::uint64_t offset = copy.to[lane] + 8 * half;
      const std::uint64_t* value = &copy.values.at(half)[lane];
      if (std::memcmp(region.data + offset, value, size) != 0) ++step.machine.changes;
      std::memcpy(region.data + offset, value, size);
      const Unwritten unwritten =
          copy.unwritten.empty() ? Unwritten{} : copy.unwritten[std::size_t{2} * lane + half];
      if (unwritten.bits != 0) {
        region.definedness.cover(region.size);
        region.definedness.remember(offset, size, {unwritten.origin, copy.by.line});
      }
      region.definedness.set_unwritten(offset, size, unwritten.bits);
    }
  }
  const Copy event = event_of(copy, lanes);
  step.machine.tell(&Observer::copy_landed, event, step.by.line);
  step.machine.tell(&Observer::accessed, event.to);
  copy.by.lanes &= ~lanes;
}

void land_for_warp(const WarpStep& step, std::uint32_t warp,
                   std::span<const std::uint32_t> before) {
  std::vector<PendingCopy>& copies = step.block.pending.copies[warp];
  const std::uint32_t last = std::ranges::max(before);
  std::size_t seen = 0;
  for (; seen < copies.size() && copies[seen].serial < last; ++seen) {
    Mask lanes = 0;
    for (const unsigned lane : Lanes(copies[seen].by.lanes)) {
      if (copies[seen].serial < before[lane]) lanes |= lane_bit(lane);
    }
    if (lanes != 0) land(step, copies[seen], lanes);
  }
  step.machine.charge(step.block, seen);
  const auto end = copies.begin() + static_cast<std::ptrdiff_t>(seen);
  copies.erase(std::remove_if(copies.begin(), end, [](auto& copy) { return copy.by.lanes == 0; }),
               end);
}

// The copy of this instruction's that goes between those two regions. Nearly always it has one.
PendingCopy& copy_between(const WarpStep& step, std::size_t first, const Region* source,
                          Region* destination) {
  Pending& pending = step.block.pending;
  std::vector<PendingCopy>& copies = pending.copies[step.by.warp];
  for (PendingCopy& copy : std::span(copies).subspan(first)) {
    if (copy.destination != destination) continue;
    if (copy.source == nullptr) copy.source = source;
    if (source == nullptr || copy.source == source) return copy;
  }
  if (copies.size() == kMostCopiesOfWarp) {
    end_launch(Ending::Kind::unsupported, step.by, "this many copies that nothing waits for");
  }
  PendingCopy& copy = copies.emplace_back();
  copy.by = {step.by.resident, step.by.warp, 0, step.by.line};
  copy.source = source;
  copy.destination = destination;
  copy.size = step.instruction.size;
  copy.serial = pending.serial++;
  return copy;
}

}  // namespace

Region* region_for(const WarpStep& step, unsigned lane, Address address, unsigned bytes,
                   Action action) {
  const std::size_t array = slot_of(address) - kSharedSlots;
  Region* region = array < step.block.shared.size() ? &step.block.shared[array]
                                                    : step.machine.memory.find(address);
  const bool is_inside = region != nullptr && address - region->start < region->size &&
                         region->size - (address - region->start) >= bytes;
  if (is_inside && address % step.instruction.size == 0) return region;
  step.machine.tell(&Observer::strayed,
                    {is_inside ? Stray::Reason::misaligned : Stray::Reason::outside,
                     step.by.thread(lane), step.by.line, action, step.instruction.size, address});
  return nullptr;
}

void start_copy(const WarpStep& step) {
  const Instruction& instruction = step.instruction;
  const auto& [to, from, bytes, unused] = instruction.in;
  Actors readers = step.by;
  for (const unsigned lane : Lanes(step.by.lanes)) {
    if (static_cast<std::uint32_t>(step.frame[bytes][lane]) == 0) readers.lanes &= ~lane_bit(lane);
  }
  step.machine.require_written(step.frame, to, 64, step.by, UnwrittenUse::As::address);
  step.machine.require_written(step.frame, bytes, 32, step.by, UnwrittenUse::As::address);
  step.machine.require_written(step.frame, from, 64, readers, UnwrittenUse::As::address);

  step.block.pending.copies.resize(step.block.warps.size());
  std::vector<PendingCopy>& copies = step.block.pending.copies[step.by.warp];
  const std::size_t first = copies.size();
  for (const unsigned lane : Lanes(step.by.lanes)) {
    const auto size = static_cast<std::uint32_t>(step.frame[bytes][lane]);
    const Address target = step.frame[to][lane];
    const Address origin = step.frame[from][lane] + instruction.offset;
    if (size > instruction.size || (size != 0 && (is_shared(origin) || is_local(origin)))) {
      end_launch(
          Ending::Kind::trapped, {step.by.resident, step.by.warp, lane_bit(lane), step.by.line},
          size > instruction.size ? "an asynchronous copy that reads more bytes than it writes"
                                  : "an asynchronous copy whose source is not global memory");
    }
    const Region* source = size == 0 ? nullptr : region_for(step, lane, origin, size, Action::read);
    Region* destination = region_for(step, lane, target, instruction.size, Action::write);
    if (destination == nullptr) continue;
    PendingCopy& copy = copy_between(step, first, source, destination);
    copy.by.lanes |= lane_bit(lane);
    copy.to[lane] = target - destination->start;
    if (source == nullptr) continue;
    copy.readers |= lane_bit(lane);
    copy.from[lane] = origin - source->start;
    copy.bytes[lane] = size;
    read_source(copy, lane);
  }
  for (const PendingCopy& copy : std::span(copies).subspan(first)) {
    tell_reads(step.machine, copy);
    step.machine.tell(&Observer::copy_started, event_of(copy, copy.by.lanes));
  }
}

void mark_copies(const WarpStep& step) {
  Pending& pending = step.block.pending;
  pending.copies.resize(step.block.warps.size());
  pending.commits.resize(step.block.warps.size() * kWarpSize);
  CopyMark mark{static_cast<CopyMark::Kind>(step.instruction.mode), step.by};
  const std::size_t left = step.instruction.target;
  for (const unsigned lane : Lanes(step.by.lanes)) {
    std::vector<std::uint32_t>& groups = pending.commits[step.by.thread(lane).rank];
    if (mark.kind != CopyMark::Kind::wait) groups.push_back(mark.before[lane] = pending.serial);
    if (mark.kind == CopyMark::Kind::commit || groups.size() <= left) continue;
    mark.before[lane] = groups[groups.size() - left - 1];
    groups.erase(groups.begin(), groups.end() - static_cast<std::ptrdiff_t>(left));
  }
  step.machine.tell(&Observer::copies_marked, mark);
  if (mark.kind != CopyMark::Kind::commit) land_for_warp(step, step.by.warp, mark.before);
}

void land_copies(const WarpStep& step, std::span<const std::uint32_t> before) {
  for (std::uint32_t warp = 0; warp < step.block.pending.copies.size(); ++warp) {
    land_for_warp(step, warp, before.subspan(std::size_t{warp} * kWarpSize, kWarpSize));
  }
}

}  // namespace clinic::sim::machine
