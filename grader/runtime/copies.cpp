#include "runtime/copies.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "runtime/lab_call.hpp"
#include "runtime/partial_check.hpp"
#include "support/text.hpp"

namespace clinic::runtime {
namespace {

using check::Fault;
using check::Kind;
using support::counted;
using wire::Direction;
using wire::Status;

constexpr std::array<const char*, 4> kDirections{"cudaMemcpyHostToHost", "cudaMemcpyHostToDevice",
                                                 "cudaMemcpyDeviceToHost",
                                                 "cudaMemcpyDeviceToDevice"};

constexpr sim::Address kNullPage = 4096;
constexpr std::size_t kMostFractions = 8;

const char* stranger(sim::Address address) {
  if (address < kNullPage) return "a null pointer";
  return sim::slot_of(address) < sim::kSharedSlots ? "a host pointer" : "a wild pointer";
}

}  // namespace

Copies::Side Copies::side(const char* role, wire::Rows rows, std::uint64_t width,
                          std::uint64_t height) {
  return {role, rows, width, height, buffers_.find(rows.address)};
}

void Copies::report(const wire::Header& call, Fault fault, const Buffer* buffer,
                    std::vector<std::string> details) {
  const Kind kind = fault == Fault::no_direction        ? Kind::wrong_result
                    : fault == Fault::copy_of_unwritten ? Kind::uninitialized
                                                        : Kind::out_of_bounds;
  log_.add(buffers_.finding_at(call, kind, fault, buffer, std::move(details)));
}

Status Copies::check_direction(const wire::Header& call, const Side& to, const Side& from,
                               const wire::Copy& request) {
  const Direction direction = request.direction;
  if (direction == Direction::inferred) return Status::success;
  const auto asked = static_cast<std::size_t>(direction);
  if (asked >= kDirections.size()) {
    report(call, Fault::no_direction, nullptr, {});
    return Status::invalid_direction;
  }
  // Pinned and managed memory will do for either side.
  const auto fits = [](const Side& side, bool as_device) {
    return as_device ? side.buffer != nullptr : !side.on_device();
  };
  const bool to_device = (asked & 1) != 0;
  const bool from_device = (asked & 2) != 0;
  const bool misses_symbol = (request.symbol == wire::Symbol::destination && !to_device) ||
                             (request.symbol == wire::Symbol::source && !from_device);
  if (fits(to, to_device) && fits(from, from_device) && !misses_symbol) return Status::success;

  const auto what = [](const Side& side) -> std::string {
    if (side.buffer == nullptr) return stranger(side.rows.address);
    return side.on_device() ? "device memory" : "memory that the host shares";
  };
  const Buffer* buffer = to.buffer != nullptr ? to.buffer : from.buffer;
  report(call, buffer == nullptr ? Fault::no_device_side : Fault::wrong_direction, buffer,
         {kDirections.at(asked), what(to), what(from)});
  if (misses_symbol) return Status::invalid_direction;
  // CUDA leaves it undefined. A GPU refuses only host memory that is said to be the device's.
  const bool is_refused =
      (to_device && to.buffer == nullptr) || (from_device && from.buffer == nullptr);
  return is_refused ? Status::invalid_value : Status::success;
}

Status Copies::check_extent(const wire::Header& call, const Side& side) {
  const auto refuse = [&](Fault fault, std::vector<std::string> details = {}) {
    details.insert(details.begin(), side.role);
    report(call, fault, side.buffer, details);
    return Status::invalid_value;
  };
  if (side.width > side.rows.pitch) {
    refuse(Fault::narrow_pitch, {counted(side.width, "byte"), std::to_string(side.rows.pitch)});
    return side.height == 1 ? Status::invalid_value : Status::invalid_pitch;
  }
  if (side.buffer == nullptr) {
    if (side.rows.address >= kNullPage && sim::slot_of(side.rows.address) < sim::kSharedSlots) {
      return Status::success;
    }
    return refuse(Fault::copy_of_no_memory, {stranger(side.rows.address)});
  }
  const Buffer& buffer = *side.buffer;
  if (buffer.freed_at) return refuse(Fault::copy_after_free);
  const std::uint64_t first = side.offset(0);
  if (first <= buffer.size && side.width <= buffer.size - first &&
      side.height - 1 <= (buffer.size - first - side.width) / side.rows.pitch) {
    return Status::success;
  }
  const std::string rows = side.height == 1 ? "" : counted(side.height, "row") + " of ";
  return refuse(Fault::copy_outside,
                {rows + counted(side.width, "byte"),
                 std::to_string(static_cast<std::int64_t>(first)), counted(buffer.size, "byte")});
}

// Padding is never written: that of a row, and that of a struct, which starts no member.
void Copies::check_written(const wire::Header& call, const Side& from) {
  const Buffer& buffer = *from.buffer;
  const sim::Definedness& definedness = buffer.region->definedness;
  if (definedness.written() == nullptr || definedness.has_skipped()) return;
  const char* unit = buffer.region->element_size <= 1 ? "byte"
                     : buffer.members.empty()         ? "element"
                                                      : "member";
  std::optional<std::uint64_t> first;
  std::uint64_t never_stored = 0;
  std::map<std::uint64_t, std::uint64_t> by_origin;
  for (std::uint64_t row = 0; row < from.height; ++row) {
    const std::uint64_t end = from.offset(row) + from.width;
    for (std::uint64_t at = from.offset(row); (at = definedness.next_unwritten(at, end)) < end;
         ++at) {
      if (!buffer.starts_value(at) || (buffer.pitch != 0 && at % buffer.pitch >= buffer.width)) {
        continue;
      }
      if (const auto* stored = definedness.stored_at(at)) {
        ++by_origin[stored->origin.where];
      } else if (never_stored++ == 0) {
        first = at;
      }
    }
  }
  for (const auto& [index, count] : by_origin) {
    check::Finding finding = carried_.at(index);
    finding.count = count;
    finding.uses.push_back({check::Use::As::copy, sites_.find(call.trace).line, call.call});
    log_.add(finding);
  }
  if (!first) return;
  report(call, Fault::copy_of_unwritten, &buffer,
         {counted(never_stored, unit), buffer.value_at(*first)});
}

void Copies::mark_written(const Side& to) {
  sim::Definedness& definedness = to.buffer->region->definedness;
  if (to.width * to.height == to.buffer->size) definedness = {};
  for (std::uint64_t row = 0; definedness.written() != nullptr && row < to.height; ++row) {
    definedness.mark_written(to.offset(row), to.width);
  }
}

void Copies::carry_unwritten(const Side& to, const Side& from) {
  const sim::Definedness& source = from.buffer->region->definedness;
  sim::Definedness& target = to.buffer->region->definedness;
  const auto has_unwritten = [&](std::uint64_t row) {
    const std::uint64_t end = from.offset(row) + from.width;
    return source.next_unwritten(from.offset(row), end) < end;
  };
  for (std::uint64_t row = 0; row < to.height; ++row) {
    if (source.has_skipped() || !has_unwritten(row)) {
      target.mark_written(to.offset(row), to.width);
      continue;
    }
    target.cover(to.buffer->size);
    for (std::uint64_t i = 0; i < to.width; ++i) {
      const std::uint64_t at = to.offset(row) + i;
      const std::uint64_t bits = source.unwritten_at(from.offset(row) + i);
      if (bits != 0) {
        const auto* stored = source.stored_at(from.offset(row) + i);
        stored == nullptr ? target.forget(at, 1) : target.remember(at, 1, *stored);
      }
      target.set_unwritten(at, 1, bits);
    }
  }
}

// As "API synchronization behavior" in the runtime's manual has it. Its older editions add that a
// call without "Async" waits whenever it has managed memory, and programs rely on that.
HostWait Copies::wait_of(const Side& to, const Side& from, bool is_async) {
  using enum wire::Memory;
  const auto on_host = [](const Side& side) { return side.is(pageable) || side.is(pinned); };
  if (on_host(to) && on_host(from)) return HostWait::all;
  if (is_async) return to.is(pageable) ? HostWait::incidental : HostWait::none;
  if (to.is(device) && from.is(device)) return HostWait::none;
  return to.is(device) && from.is(pageable) ? HostWait::earlier_work : HostWait::all;
}

void Copies::add_use(const wire::Header& call, const Side& side, sim::Action action,
                     Footprint& footprint) {
  if (side.buffer == nullptr) return;
  const auto start = buffers_.watched_address(side.rows.address);
  for (std::uint64_t row = 0; start && row < side.height; ++row) {
    footprint.add(*start + row * side.rows.pitch, side.width, action);
  }
  if (!side.on_device()) return;
  const bool is_at_start = side.offset(0) == 0 && side.height == 1;
  if (is_at_start && (side.width == side.buffer->size || side.buffer->size % side.width != 0))
    return;
  Fractions& fractions = fractions_[side.buffer->region->start];
  fractions.has_other_part |= !is_at_start;
  if (is_at_start && fractions.calls.size() < kMostFractions)
    fractions.calls.emplace_back(call, side.width);
}

// A call that covers just one element is taken to mean it.
void Copies::note_counts_for_bytes() {
  for (const auto& [start, fractions] : fractions_) {
    const Buffer* buffer = buffers_.find(start);
    const std::uint64_t element = buffer->region->element_size;
    bool is_short = false;
    for (const auto& [call, bytes] : fractions.calls) {
      if (fractions.has_other_part || bytes == element || buffer->size / bytes != element) continue;
      log_.note(buffers_.finding_at(call, Kind::wrong_result, Fault::count_for_bytes, buffer,
                                    {support::with_commas(bytes), std::to_string(element)}));
      is_short = true;
    }
    if (is_short) log_.confirm_unwritten_in(start);
  }
}

wire::Rows Copies::hosts_rows(const Side& side) {
  if (side.buffer == nullptr) return side.rows;
  return {buffers_.hosts_address(*side.buffer, side.rows.address), side.rows.pitch};
}

wire::Reply Copies::copy(const wire::Header& call, const wire::Copy& request, bool device_lost) {
  if (request.width == 0 || request.height == 0) return {};
  const Side to = side("destination", request.to, request.width, request.height);
  const Side from = side("source", request.from, request.width, request.height);
  const auto for_device = [](const Side& side) {
    return side.on_device() || side.is(wire::Memory::managed) ? 1 : 0;
  };
  Operation operation{Operation::Kind::copy,
                      call,
                      streams_.enter(call, request.queue.stream),
                      wait_of(to, from, request.queue.is_async != 0),
                      0,
                      static_cast<Direction>(for_device(to) + 2 * for_device(from))};
  Status status = check_direction(call, to, from, request);
  if (status == Status::success) status = check_extent(call, to);
  if (status == Status::success) status = check_extent(call, from);
  if (status != Status::success) {
    // What the copy should have filled, or waited for, is not also reported.
    streams_.issue(operation);
    for (const Side& side : {to, from}) {
      if (side.buffer != nullptr) side.buffer->region->definedness = {};
    }
    return {.status = status};
  }

  Footprint footprint;
  add_use(call, from, sim::Action::read, footprint);
  add_use(call, to, sim::Action::write, footprint);
  operation.bytes = request.width * request.height;
  if (to.is(wire::Memory::pinned) || from.is(wire::Memory::pinned))
    operation.memory = wire::Memory::pinned;
  streams_.issue(operation, std::move(footprint));

  const bool carries_unknown = partial_ != nullptr && from.buffer != nullptr &&
                               PartialCheck::is_unknown(*from.buffer, from.offset(0),
                                                        from.offset(from.height - 1) + from.width);
  if (from.on_device() && !to.on_device()) {
    log_.copied_back();
    if (device_lost) return {};
    check_written(call, from);
    for (std::uint64_t row = 0; row < from.height && lab_ == nullptr; ++row) {
      log_.output_seen(*from.buffer->region, from.offset(row), from.width);
    }
  } else if (from.on_device() && from.buffer->region->definedness.written() != nullptr) {
    carry_unwritten(to, from);
  } else if (to.on_device()) {
    mark_written(to);
  }
  if (partial_ != nullptr) partial_->copied(to.buffer, !from.on_device(), carries_unknown);
  if (lab_ != nullptr) return {lab_->copy(call, request) ? Status::success : Status::invalid_value};
  guards_.move(hosts_rows(to), hosts_rows(from), request.width, request.height);
  return {};
}

wire::Reply Copies::fill(const wire::Header& call, const wire::Fill& request) {
  if (request.width == 0 || request.height == 0) return {};
  const StreamId stream = streams_.enter(call, request.queue.stream);
  const wire::Rows rows{request.to.address, request.height == 1 ? request.width : request.to.pitch};
  const Side to = side("destination", rows, request.width, request.height);
  if (to.buffer == nullptr) {
    report(call, Fault::fill_of_no_memory, nullptr, {stranger(to.rows.address)});
    return {.status = Status::invalid_value};
  }
  if (check_extent(call, to) != Status::success) {
    to.buffer->region->definedness = {};
    return {.status = Status::invalid_value};
  }
  if (lab_ != nullptr) lab_->fill(call, rows, request);
  for (std::uint64_t row = 0; row < to.height; ++row) {
    std::fill_n(to.buffer->region->data + to.offset(row), to.width,
                static_cast<std::byte>(request.value));
  }
  if (to.buffer->is_registered) {
    guards_.move(rows, {buffers_.arena_address(*to.buffer, rows.address), rows.pitch}, to.width,
                 to.height);
  }
  mark_written(to);

  // The manual promises a wait for pinned memory. Its older editions did for managed memory too.
  const HostWait wait = request.queue.is_async != 0 || to.on_device() ? HostWait::none
                        : to.is(wire::Memory::pinned)                 ? HostWait::all
                                                                      : HostWait::incidental;
  Footprint footprint;
  add_use(call, to, sim::Action::write, footprint);
  streams_.issue({Operation::Kind::fill, call, stream, wait, to.width * to.height},
                 std::move(footprint));
  return {};
}

}  // namespace clinic::runtime
