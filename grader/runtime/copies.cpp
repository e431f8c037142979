#include "runtime/copies.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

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
                               Direction direction) {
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
  if (fits(to, (asked & 1) != 0) && fits(from, (asked & 2) != 0)) return Status::success;

  const auto what = [](const Side& side) -> std::string {
    if (side.buffer == nullptr) return stranger(side.rows.address);
    return side.on_device() ? "device memory" : "memory that the host shares";
  };
  const Buffer* buffer = to.buffer != nullptr ? to.buffer : from.buffer;
  report(call, buffer == nullptr ? Fault::no_device_side : Fault::wrong_direction, buffer,
         {kDirections.at(asked), what(to), what(from)});
  return Status::invalid_value;
}

Status Copies::check_extent(const wire::Header& call, const Side& side) {
  const auto refuse = [&](Fault fault, std::vector<std::string> details = {}) {
    details.insert(details.begin(), side.role);
    report(call, fault, side.buffer, details);
    return Status::invalid_value;
  };
  if (side.width > side.rows.pitch) {
    refuse(Fault::narrow_pitch, {counted(side.width, "byte"), std::to_string(side.rows.pitch)});
    return Status::invalid_pitch;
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
  const std::uint8_t* bits = definedness.bits();
  if (bits == nullptr) return;
  const char* unit = buffer.region->element_size <= 1 ? "byte"
                     : buffer.members.empty()         ? "element"
                                                      : "member";
  std::optional<std::uint64_t> first;
  std::uint64_t never_stored = 0;
  std::map<std::uint64_t, std::uint64_t> by_origin;
  for (std::uint64_t row = 0; row < from.height; ++row) {
    const std::uint64_t end = from.offset(row) + from.width;
    for (std::uint64_t at = from.offset(row); at < end; ++at) {
      if (bits[at] == 0 || !buffer.starts_value(at) ||
          (buffer.pitch != 0 && at % buffer.pitch >= buffer.width)) {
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
  for (std::uint64_t row = 0; definedness.bits() != nullptr && row < to.height; ++row) {
    std::fill_n(definedness.bits() + to.offset(row), to.width, 0);
  }
}

void Copies::carry_unwritten(const Side& to, const Side& from) {
  const sim::Definedness& source = from.buffer->region->definedness;
  sim::Definedness& target = to.buffer->region->definedness;
  target.cover(to.buffer->size);
  for (std::uint64_t row = 0; row < to.height; ++row) {
    for (std::uint64_t i = 0; i < to.width; ++i) {
      const std::uint64_t at = to.offset(row) + i;
      const std::uint8_t bits = source.bits()[from.offset(row) + i];
      if (bits != 0) {
        const auto* stored = source.stored_at(from.offset(row) + i);
        stored == nullptr ? target.forget(at, 1) : target.remember(at, 1, *stored);
      }
      target.bits()[at] = bits;
    }
  }
}

wire::Reply Copies::copy(const wire::Header& call, const wire::Copy& request, bool device_lost) {
  if (request.width == 0 || request.height == 0) return {};
  const Side to = side("destination", request.to, request.width, request.height);
  const Side from = side("source", request.from, request.width, request.height);
  Status status = check_direction(call, to, from, request.direction);
  if (status == Status::success) status = check_extent(call, to);
  if (status == Status::success) status = check_extent(call, from);
  if (status != Status::success) {
    // What the copy should have filled is not also reported as unwritten.
    for (const Side& side : {to, from}) {
      if (side.buffer != nullptr) side.buffer->region->definedness = {};
    }
    return {.status = status};
  }

  if (from.on_device() && !to.on_device()) {
    log_.copied_back();
    if (device_lost) return {};
    check_written(call, from);
  } else if (from.on_device() && from.buffer->region->definedness.bits() != nullptr) {
    carry_unwritten(to, from);
  } else if (to.on_device()) {
    mark_written(to);
  }
  const auto hosts_address = [&](const Side& side) {
    return side.buffer == nullptr ? side.rows.address
                                  : buffers_.hosts_address(*side.buffer, side.rows.address);
  };
  return {.first = hosts_address(to), .second = hosts_address(from)};
}

wire::Reply Copies::fill(const wire::Header& call, const wire::Fill& request) {
  if (request.width == 0 || request.height == 0) return {};
  const Side to = side("destination", request.to, request.width, request.height);
  if (to.buffer == nullptr) {
    report(call, Fault::fill_of_no_memory, nullptr, {stranger(to.rows.address)});
    return {.status = Status::invalid_value};
  }
  if (const Status status = check_extent(call, to); status != Status::success) {
    to.buffer->region->definedness = {};
    return {.status = status};
  }
  for (std::uint64_t row = 0; row < to.height; ++row) {
    std::fill_n(to.buffer->region->data + to.offset(row), to.width,
                static_cast<std::byte>(request.value));
  }
  mark_written(to);
  return {};
}

}  // namespace clinic::runtime
