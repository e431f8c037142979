// The functions that the driver supplies to a kernel.
#include <cstring>

#include "sim/journal.hpp"
#include "sim/machine/format.hpp"
#include "sim/machine/step.hpp"

namespace clinic::sim::machine {
namespace {

using Builtin = Routine::Builtin;

constexpr std::uint64_t kMostHeapBytes = 256 << 20;
constexpr std::uint64_t kHeapBytesInStep = 256;

constexpr std::size_t kLongestText = 4096;

// Each thread's call counts as this many steps, so that a flood meets the limit early.
constexpr std::uint64_t kPrintSteps = 64;

std::string text_at(const WarpStep& step, unsigned lane, Address address) {
  if (peek(step, lane, address, 1) == nullptr) return "(null)";
  std::string text;
  while (text.size() < kLongestText) {
    const std::byte* letter = peek(step, lane, address + text.size(), 1);
    if (letter == nullptr || *letter == std::byte{0}) break;
    text += static_cast<char>(*letter);
  }
  return text;
}

// Returns the number of arguments, as the GPU's printf does.
std::uint64_t print(const WarpStep& step, unsigned lane, Address format, Address next) {
  Machine& machine = step.machine;
  machine.steps += kPrintSteps;
  machine.printing_steps += kPrintSteps;
  step.block.steps += kPrintSteps;
  if (machine.printed.size() > machine.launch.limits.printed_bytes) return 0;

  std::uint64_t count = 0;
  const auto take = [&](unsigned size) {
    next = (next + size - 1) / size * size + size;
    ++count;
    std::uint64_t value = 0;
    if (const std::byte* bytes = peek(step, lane, next - size, size)) {
      std::memcpy(&value, bytes, size);
    }
    return value;
  };
  const std::string text =
      format_printf(text_at(step, lane, format),
                    {take, [&](Address address) { return text_at(step, lane, address); }});
  machine.printed += text;
  return count;
}

// A full heap gives null, as a GPU's does.
Address allocate(const WarpStep& step, std::uint64_t size) {
  std::uint64_t& in_use = step.machine.memory.heap_in_use();
  const std::uint64_t limit = step.machine.launch.limits.heap_bytes;
  if (size > limit - std::min(in_use, limit)) {
    if (!step.machine.full_heap) step.machine.full_heap = step.by.line;
    return 0;
  }
  in_use += size;
  step.machine.charge(step.block, size / kHeapBytesInStep);
  step.machine.heap_bytes += size + sizeof(Region);
  if (step.machine.heap_bytes > kMostHeapBytes) {
    end_launch(Ending::Kind::unsupported, step.by, "this much malloc() in one launch");
  }
  Region& region = step.machine.memory.add({.name = "heap", .on_heap = true});
  region.own(size);
  region.fill_with_garbage();
  return region.start;
}

void release(const WarpStep& step, unsigned lane, Address address) {
  if (address == 0) return;
  Region* region = step.machine.memory.find(address);
  if (region == nullptr || !region->on_heap || region->freed || region->start != address) {
    Actors by = step.by;
    by.lanes = lane_bit(lane);
    end_launch(Ending::Kind::trapped, by,
               "a free() of what malloc() did not give, or of what is freed already");
  }
  std::uint64_t& in_use = step.machine.memory.heap_in_use();
  in_use -= std::min(in_use, region->size);
  // It still counts as allocated, since the checkers remember it.
  Journal* journal = step.machine.launch.journal;
  journal != nullptr ? journal->free(*region) : region->free();
}

std::uint64_t call_in_lane(const WarpStep& step, const Call& call, Builtin builtin, unsigned lane) {
  const std::uint64_t first = step.frame[call.arguments[0]][lane];
  switch (builtin) {
    case Builtin::print: return print(step, lane, first, step.frame[call.arguments[1]][lane]);
    case Builtin::allocate: return allocate(step, first);
    case Builtin::release: release(step, lane, first); return 0;
    default: end_launch(Ending::Kind::failed_assert, step.by, text_at(step, lane, first));
  }
}

}  // namespace

void call_builtin(const WarpStep& step, const Call& call, const Routine& callee) {
  if (callee.builtin == Builtin::missing ||
      call.arguments.size() < (callee.builtin == Builtin::print ? 2 : 1)) {
    const std::string& name = step.machine.program.module().functions[callee.function].name;
    end_launch(Ending::Kind::unsupported, step.by, "the function " + ptx::plain_name(name));
  }
  for (const unsigned lane : Lanes(step.by.lanes)) {
    const std::uint64_t result = call_in_lane(step, call, callee.builtin, lane);
    for (const std::uint32_t row : call.results) step.frame.set(row, lane_bit(lane), result);
  }
}

}  // namespace clinic::sim::machine
