// The made-up address space. Every buffer and array starts in the middle of a slot of its own, 2^40
// bytes wide, so that no overrun reaches a neighbour and every stray address still has a name.
#pragma once

#include <cstdint>

namespace clinic::sim {

using Address = std::uint64_t;
using Slot = std::uint32_t;

// Where each kind of slot begins. Those below the first hold the host's own addresses.
inline constexpr Slot kSharedSlots = 256;
inline constexpr Slot kFunctionSlot = 512;
inline constexpr Slot kLocalSlots = 1024;  // one for each calling context
inline constexpr Slot kGlobalSlots = 1 << 21;
inline constexpr Slot kSpareSlots = 7 << 20;  // for variables that only an optimised build has

constexpr Slot slot_of(Address address) { return static_cast<Slot>(address >> 40); }
constexpr Address start_of(Slot slot) { return (Address{slot} << 40) + (Address{1} << 39); }

constexpr std::int64_t offset_in_slot(Address address) {
  return static_cast<std::int64_t>(address - start_of(slot_of(address)));
}

constexpr bool is_shared(Address address) {
  return slot_of(address) >= kSharedSlots && slot_of(address) < kFunctionSlot;
}
constexpr bool is_local(Address address) {
  return slot_of(address) >= kLocalSlots && slot_of(address) < kGlobalSlots;
}

// A frame's slot is cut into pieces 2^24 bytes apart. Each is a view of the whole frame, but one
// variable's bounds hold in it, so an overrun is known for that variable's. Piece 0 is the frame's.
constexpr std::uint64_t piece_shift(std::uint64_t piece) { return piece << 24; }
constexpr std::uint64_t local_piece(Address address) {
  return (static_cast<std::uint64_t>(offset_in_slot(address)) + (1U << 23)) >> 24;
}
inline constexpr std::uint64_t kMostLocalPieces = 1 << 14;

// PTX also addresses shared memory in 32 bits. In that window the arrays lie 2^24 bytes apart.
constexpr Address from_window(std::uint32_t window) {
  return start_of(kSharedSlots + (window >> 24)) + (window & 0xffffff) - (1U << 23);
}
constexpr std::uint32_t to_window(Address address) {
  return ((slot_of(address) - kSharedSlots) << 24) + (1U << 23) +
         static_cast<std::uint32_t>(address);
}

}  // namespace clinic::sim
