// Loads, stores and atomics: from addresses to regions, and then bytes and their definedness.
#include <cstring>

#include "sim/journal.hpp"
#include "sim/machine/step.hpp"

namespace clinic::sim::machine {
namespace {

using Word = std::uint64_t;

// Those lanes and no others. A whole warp needs no search for the next.
[[gnu::always_inline]] inline void for_lanes(Mask lanes, auto visit) {
  if (lanes == kAllLanes) {
    for (Word lane = 0; lane < kWarpSize; ++lane) visit(lane);
  } else {
    for (const unsigned lane : Lanes(lanes)) visit(lane);
  }
}

// What an address points into.
struct Target {
  Region* region = nullptr;
  Address start = 0;
  Word size = 0;
  const Context* frame = nullptr;  // for local memory
  Word first_local = 0;            // where `start` lies in a thread's stack
};

[[gnu::always_inline]] inline Target target_of(const WarpStep& step, Address address) {
  const Slot slot = slot_of(address);
  if (is_local(address)) {
    if (slot - kLocalSlots >= step.machine.contexts.size()) return {};
    const Context& frame = step.machine.contexts[slot - kLocalSlots];
    const Word size = frame.routine->local_size;
    if ((frame.first_local + size) * kWarpSize > step.warp.stack.size) return {};
    const Word piece = local_piece(address);
    if (piece > frame.routine->locals.size()) return {};
    const auto [offset, bytes] =
        piece == 0 ? LocalVariable{0, size} : frame.routine->locals[piece - 1];
    return {&step.warp.stack, start_of(slot) + piece_shift(piece) + offset, bytes, &frame,
            frame.first_local + offset};
  }
  Region* region = nullptr;
  if (!is_shared(address)) {
    region = step.machine.memory.find(address);
  } else if (slot - kSharedSlots < step.block.shared.size()) {
    region = &step.block.shared[slot - kSharedSlots];
  }
  return region == nullptr ? Target{} : Target{region, region->start, region->size};
}

// The lanes that stay inside one target, with their places in its region.
struct Part {
  Target target;
  Actors by;
  Row offsets;

  // What the lanes of each half of a whole warp have. Blocks that are 16 wide make the halves
  // differ.
  enum class Places { any, one, consecutive } places = Places::any;
};

constexpr Word kHalfWarp = kWarpSize / 2;

// Calls `visit(lane, offset)`, in a loop that is vectorised for consecutive places of type T.
template <class T>
[[gnu::always_inline]] inline void for_places(const Part& part, auto visit) {
  if (part.places == Part::Places::consecutive && sizeof(T) < sizeof(Word)) {
    for (Word half = 0; half < kWarpSize; half += kHalfWarp) {
      const Word first = part.offsets[half];
#ifndef __clang__
#pragma GCC ivdep
#endif
      for (Word lane = 0; lane < kHalfWarp; ++lane) visit(half + lane, first + lane * sizeof(T));
    }
  } else if (part.by.lanes == kAllLanes) {
#pragma GCC unroll 8
    for (Word lane = 0; lane < kWarpSize; ++lane) visit(lane, part.offsets[lane]);
  } else {
    for (const unsigned lane : Lanes(part.by.lanes)) visit(lane, part.offsets[lane]);
  }
}

template <class T>
Word read(const void* bytes) {
  T value;
  std::memcpy(&value, bytes, sizeof value);
  return static_cast<Word>(value);
}

template <class T>
void write(void* bytes, Word word) {
  const auto value = static_cast<T>(word);
  std::memcpy(bytes, &value, sizeof value);
}

Origin origin_of(const Part& part, unsigned lane, Word offset, Word bits) {
  offset += std::countr_zero(bits) / 8;
  Origin origin{Origin::Kind::memory, part.by.line, part.by.thread(lane),
                part.target.start + offset};
  if (const Context* frame = part.target.frame) {
    constexpr Word kPiece = Warp::kLocalPiece;
    const Word local = offset / (kPiece * kWarpSize) * kPiece + offset % kPiece;
    origin.kind = Origin::Kind::local;
    origin.where = Word{frame->routine->function} << 32 | (local - frame->first_local);
  }
  return part.target.region->definedness.origin_at(offset, origin);
}

template <class T>
[[gnu::noinline]] void load_unwritten(const WarpStep& step, const Part& part, std::uint32_t row,
                                      Word skip) {
  for (const unsigned lane : Lanes(part.by.lanes)) {
    const Word offset = part.offsets[lane] + skip;
    const Word unwritten = part.target.region->definedness.unwritten_at(offset, sizeof(T));
    if (const Word bits = read<T>(&unwritten); bits != 0)
      step.frame.set_detail(row, lane, {bits, origin_of(part, lane, offset, bits)});
  }
}

template <class T>
[[gnu::always_inline]] inline void load(const WarpStep& step, const Part& part, std::uint32_t row,
                                        Word skip) {
  const Region& region = *part.target.region;
  const std::byte* data = region.data + skip;
  const std::uint8_t* written = region.definedness.written();
  Row& out = step.frame.row(row);
  step.frame.mark_written(row, part.by.lanes);
  Word all = ~Word{0};
  if (part.places == Part::Places::one) {
    for (Word half = 0; half < kWarpSize; half += kHalfWarp) {
      const Word at = part.offsets[half];
      const Quad values = Quad{} + read<T>(data + at);
#pragma GCC unroll 4
      for (Word i = 0; i < kHalfWarp / 4; ++i) quads_of(out)[half / 4 + i] = values;
      if (written != nullptr) all &= read<std::make_signed_t<T>>(written + skip + at);
    }
  } else if (written == nullptr) {
    for_places<T>(part, [&](Word lane, Word at) { out[lane] = read<T>(data + at); });
  } else {
    for_places<T>(part, [&](Word lane, Word at) {
      out[lane] = read<T>(data + at);
      all &= read<std::make_signed_t<T>>(written + skip + at);
    });
  }
  if (all != ~Word{0}) [[unlikely]]
    load_unwritten<T>(step, part, row, skip);
}

template <class T>
void store_unwritten(const WarpStep& step, const Part& part, Word offset, const Unwritten& value) {
  Region& region = *part.target.region;
  if (value.bits != 0) {
    const bool is_global = region.space == Region::Space::global;
    BlockSource* blocks = step.machine.launch.blocks;
    if (blocks != nullptr && is_global) blocks->before_unwritten_store();
    region.definedness.cover(region.size);
    if (is_global && value.origin.kind == Origin::Kind::skipped) {
      region.definedness.store_skipped(offset, sizeof(T));
    } else {
      region.definedness.remember(offset, sizeof(T), {value.origin, part.by.line});
    }
  }
  region.definedness.set_unwritten(offset, sizeof(T), value.bits);
}

template <class T>
void store(const WarpStep& step, const Part& part, Ref value, Word skip) {
  const Region& region = *part.target.region;
  std::byte* data = region.data + skip;
  const Row& values = step.frame[value];
  T changed = 0;
  for_places<T>(part, [&](Word lane, Word at) {
    changed |= static_cast<T>(read<T>(data + at) ^ values[lane]);
    write<T>(data + at, values[lane]);
  });
  if (std::uint8_t* written = region.definedness.written())
    for_places<T>(part, [&](Word /*lane*/, Word at) { write<T>(written + skip + at, ~Word{0}); });
  if (changed != 0 && part.target.frame == nullptr) ++step.machine.changes;
  for (const unsigned lane : Lanes(step.frame.unwritten(value) & part.by.lanes)) {
    store_unwritten<T>(step, part, part.offsets[lane] + skip,
                       step.frame.detail(value, lane, 8 * sizeof(T), part.by));
  }
}

template <class T>
void update_unwritten(const WarpStep& step, const Part& part, unsigned lane) {
  const Instruction& instruction = step.instruction;
  const Word offset = part.offsets[lane];
  Unwritten old{.bits = part.target.region->definedness.unwritten_at(offset, sizeof(T))};
  if (old.bits != 0) old.origin = origin_of(part, lane, offset, old.bits);

  Unwritten next = instruction.replaces ? Unwritten{} : old;
  if (instruction.bitwise) {
    const auto combine = instruction.atomic[0];
    const Word mask = step.frame[instruction.in[1]][lane];
    next.bits = combine(old.bits, mask, 0) ^ combine(0, mask, 0);
  }
  for (const Ref ref : {instruction.in[1], instruction.in[2]}) {
    const Unwritten operand = step.frame.detail(ref, lane, 8 * sizeof(T), part.by);
    next = {next.bits | operand.bits, next.bits != 0 ? next.origin : operand.origin};
  }
  if (next.bits != 0 && !instruction.replaces && !instruction.bitwise) next.bits = ~Word{0};
  store_unwritten<T>(step, part, offset, next);
  step.frame.set_detail(instruction.out[0], lane, old);
}

// Returns the lanes that stored.
template <class T>
Mask update(const WarpStep& step, const Part& part) {
  const Instruction& instruction = step.instruction;
  Region& region = *part.target.region;
  const auto combine = instruction.atomic[region.space == Region::Space::shared ? 1 : 0];
  const Row& b = step.frame[instruction.in[1]];
  const Row& c = step.frame[instruction.in[2]];
  const Mask unwritten_operands =
      step.frame.unwritten(instruction.in[1]) | step.frame.unwritten(instruction.in[2]);
  Mask stored = 0;
  for (const unsigned lane : Lanes(part.by.lanes)) {
    const Word offset = part.offsets[lane];
    const Word old = read<T>(region.data + offset);
    const Word next = static_cast<T>(combine(old, b[lane], c[lane]));
    if (!instruction.compares || old == static_cast<T>(b[lane])) stored |= lane_bit(lane);
    if (next != old) ++step.machine.changes;
    if (step.machine.watches_numbers && is_float(instruction.operation.output)) [[unlikely]]
      watch_atomic(step, lane, {old, b[lane]}, next);
    write<T>(region.data + offset, next);
    if (has_lane(unwritten_operands, lane) ||
        region.definedness.unwritten_at(offset, sizeof(T)) != 0) [[unlikely]] {
      update_unwritten<T>(step, part, lane);
    } else {
      step.frame.mark_written(instruction.out[0], lane_bit(lane));
    }
    step.frame.row(instruction.out[0])[lane] = old;
  }
  return stored;
}

template <class T>
Mask carry_out(const WarpStep& step, const Part& part) {
  const Instruction& instruction = step.instruction;
  if (instruction.op == Op::atomic) return update<T>(step, part);
  for (Word i = 0; i < rows_for(instruction.size); ++i) {
    if (instruction.op == Op::store) {
      store<T>(step, part, instruction.in[1 + i], 8 * i);
    } else if (instruction.is_signed) {
      load<std::make_signed_t<T>>(step, part, instruction.out[i], 8 * i);
    } else {
      load<T>(step, part, instruction.out[i], 8 * i);
    }
  }
  return instruction.op == Op::store ? part.by.lanes : 0;
}

[[gnu::noinline]] Mask carry_out_by_size(const WarpStep& step, const Part& part) {
  switch (step.instruction.size) {
    case 1: return carry_out<std::uint8_t>(step, part);
    case 2: return carry_out<std::uint16_t>(step, part);
    case 4: return carry_out<std::uint32_t>(step, part);
    default: return carry_out<std::uint64_t>(step, part);
  }
}

[[gnu::noinline]] void access_local(const WarpStep& step, Part& part) {
  const Instruction& instruction = step.instruction;
  if (instruction.op == Op::atomic) [[unlikely]] {
    end_launch(Ending::Kind::trapped, step.by, "an atomic on a thread's own variable");
  }
  if (Follower* follower = step.machine.launch.follower) {
    follower->accessed_local(
        {part.by, nullptr, &part.offsets, instruction.size, instruction.action});
  }
  const Word first = part.target.first_local;
  for_lanes(part.by.lanes, [&](Word lane) {
    part.offsets[lane] = Warp::stack_offset(first + part.offsets[lane], lane);
  });
  part.places = Part::Places::any;
  carry_out_by_size(step, part);
}

Mask breaks_in(const Row& offsets, Word size) {
  Quad breaks{};
#pragma GCC unroll 8
  for (unsigned i = 0; i < kQuads; ++i) {
    Quad before{0, offsets[0], offsets[1], offsets[2]};
    if (i != 0) std::memcpy(&before, &offsets[4 * i - 1], sizeof before);
    breaks |= Quad(((quads_of(offsets)[i] - before) & ~size) != 0) & (Word{1} << (4 * i));
  }
  return static_cast<Mask>(bits_in(breaks << Quad{0, 1, 2, 3}));
}

void access_region(const WarpStep& step, const Part& part) {
  const Instruction& instruction = step.instruction;
  const Launch& launch = step.machine.launch;
  Region& region = *part.target.region;
  Access access{
      .by = part.by,
      .region = &region,
      .offsets = &part.offsets,
      .size = instruction.size,
      .action = instruction.action,
      .values = {&step.frame[instruction.in[1]], &step.frame[instruction.in[2]]},
      .non_coherent = instruction.non_coherent,
      .scope = instruction.scope,
      .reads = instruction.op != Op::store,
      .acquires = instruction.acquires,
      .releases = instruction.releases,
      .compares = instruction.compares,
      .is_consecutive = part.places == Part::Places::consecutive &&
                        part.offsets[kHalfWarp] == part.offsets[0] + kHalfWarp * instruction.size};
  // Nobody asks for the runs of a read of shared memory.
  if (part.places != Part::Places::any) {
    access.breaks = lane_bit(kHalfWarp);
  } else if (!std::has_single_bit(part.by.lanes) &&
             (region.space != Region::Space::shared || writes(instruction.action))) {
    access.breaks = breaks_in(part.offsets, instruction.size);
  }
  if (instruction.action != Action::read && region.space == Region::Space::global) {
    if (launch.blocks != nullptr && is_atomic(instruction.action)) launch.blocks->before_atomic();
    if (launch.journal != nullptr && writes(instruction.action))
      launch.journal->save(region, access);
    if (writes(instruction.action) && region.is_untouched_variable())
      region.used = Region::kAllUsed;
  }
  const Word changes = step.machine.changes;
  if (instruction.op == Op::load && instruction.size == 4 && !instruction.is_signed) {
    load<std::uint32_t>(step, part, instruction.out[0], 0);  // by far the commonest
  } else {
    access.stored = carry_out_by_size(step, part);
    if (instruction.op == Op::atomic) {
      access.found = &step.frame.row(instruction.out[0]);
      access.found_unwritten = step.frame.unwritten({instruction.out[0]});
    }
  }
  access.changes = step.machine.changes != changes;
  for (Observer* observer : step.machine.access_watchers) observer->accessed(access);
}

// Gives the part its offsets, and those of `lanes` that are in bounds and aligned, as the first is
// known to be. `end` is the first offset that is not, so a lane that strays has the sign bit set in
// `outside`.
[[gnu::always_inline]] inline void place(Part& part, const Row& bases, Word shift, Word end,
                                         Word size, Mask lanes) {
  const Word first = bases[first_lane(lanes) % kWarpSize] + shift;
  part.by.lanes = lanes;
  if (std::has_single_bit(lanes)) return fill_row(part.offsets, first);
  const std::array<Word, 2> starts{bases[0] + shift, bases[kHalfWarp] + shift};
  Quad outside{};
  Quad differences{};
  Quad uneven{};
  const Quad steps{0, size, 2 * size, 3 * size};
#pragma GCC unroll 8
  for (unsigned i = 0; i < kQuads; ++i) {
    const Quad offsets = quads_of(part.offsets)[i] = quads_of(bases)[i] + shift;
    const Quad distances = offsets - starts[i / 4];
    outside |= offsets | (end - 1 - offsets);
    differences |= distances;
    uneven |= distances ^ (steps + i % 4 * 4 * size);
  }
  if (is_zero(outside >> 63 |
              ((differences | (starts[0] ^ first) | (starts[1] ^ first)) & (size - 1)))) {
    if (lanes != kAllLanes) return;
    part.places = is_zero(uneven)        ? Part::Places::consecutive
                  : is_zero(differences) ? Part::Places::one
                                         : Part::Places::any;
    return;
  }
  for (const unsigned lane : Lanes(lanes)) {
    const Word offset = part.offsets[lane];
    if (offset >= end || ((offset ^ first) & (size - 1)) != 0) part.by.lanes &= ~lane_bit(lane);
  }
}

[[gnu::noinline]] void refuse(const WarpStep& step, unsigned lane, Address address,
                              Stray::Reason reason) {
  const Instruction& instruction = step.instruction;
  step.machine.tell(&Observer::strayed, {reason, step.by.thread(lane), step.by.line,
                                         instruction.action, instruction.size, address});
  if (reason == Stray::Reason::read_only) end_launch(Ending::Kind::faulted, step.by);
  // The bytes that are in bounds are still read, or a right output would turn wrong as well.
  std::array<std::byte, 2 * sizeof(Word)> bytes{};
  for (unsigned i = 0; i < instruction.size; ++i) {
    if (const std::byte* byte = peek(step, lane, address + i, 1)) bytes.at(i) = *byte;
  }
  for (std::size_t i = 0; i < instruction.out.size(); ++i) {
    step.frame.set(instruction.out.at(i), lane_bit(lane), read<Word>(&bytes.at(i * sizeof(Word))));
  }
}

}  // namespace

void access_memory(const WarpStep& step) {
  const Instruction& instruction = step.instruction;
  Mask rest = step.by.lanes;
  if ((step.frame.unwritten(instruction.in[0]) & rest) != 0) [[unlikely]] {
    step.machine.require_written(step.frame, instruction.in[0], 64, step.by,
                                 UnwrittenUse::As::address);
  }
  // A load may overwrite its own address, but only in lanes that are done.
  const Row& bases = step.frame[instruction.in[0]];
  const Word size = instruction.size;
  while (rest != 0) {
    const unsigned lane = first_lane(rest);
    const Address address = bases[lane] + instruction.offset;
    Part part;
    part.target = target_of(step, address);
    const Word end = part.target.size < size ? 0 : part.target.size - size + 1;
    if (address - part.target.start >= end || (address & (size - 1)) != 0) [[unlikely]] {
      const bool outside = address - part.target.start >= end;
      // An unwritten address has been reported as that, and would only stray as a consequence.
      if (step.frame.detail(instruction.in[0], lane, 64, step.by).bits != 0) {
        end_launch(Ending::Kind::faulted, step.by);
      }
      refuse(step, lane, address, outside ? Stray::Reason::outside : Stray::Reason::misaligned);
      rest &= rest - 1;
      continue;
    }
    if (part.target.region->read_only && writes(instruction.action))
      refuse(step, lane, address, Stray::Reason::read_only);
    part.by = step.by;
    place(part, bases, instruction.offset - part.target.start, end, size, rest);
    rest &= ~part.by.lanes;
    part.target.frame != nullptr ? access_local(step, part) : access_region(step, part);
  }
}

const std::byte* peek(const WarpStep& step, unsigned lane, Address address, unsigned size) {
  const Target target = target_of(step, address);
  const Word offset = address - target.start;
  if (offset >= target.size || target.size - offset < size || address % size != 0) return nullptr;
  if (target.frame == nullptr) return target.region->data + offset;
  return target.region->data + Warp::stack_offset(target.first_local + offset, lane);
}

}  // namespace clinic::sim::machine
