#include "sim/memory.hpp"

#include <algorithm>
#include <cstring>
#include <stdexcept>
#include <utility>

namespace clinic::sim {

void Region::own(std::uint64_t bytes) {
  storage.resize(bytes);
  data = storage.data();
  size = bytes;
}

void Region::fill_with_garbage() {
  std::fill_n(data, size, kGarbage);
  definedness.cover(size);
  definedness.forget(0, size);
}

void Region::free() {
  freed = true;
  size = 0;
  data = nullptr;
  storage = std::vector<std::byte>();
  pages = {};
  definedness = {};
}

Region& Memory::add(Region region) {
  if (next_slot() == kSpareSlots) throw std::length_error("too many buffers");
  region.start = start_of(next_slot());
  return *regions_.emplace_back(std::make_unique<Region>(std::move(region)));
}

Region& Memory::map(Region region, std::uint64_t margin) {
  const Address first = region.start - margin;
  const Address end = region.start + region.size + margin;
  auto old = mapped_.upper_bound(first);
  while (old != mapped_.end() && old->second.first < end) old = mapped_.erase(old);
  Mapping& mapping = mapped_[end] = {first, std::make_unique<Region>(std::move(region))};
  return *mapping.region;
}

Region* Memory::find_mapped(Address address) const {
  const auto found = mapped_.upper_bound(address);
  if (found == mapped_.end() || address < found->second.first) return nullptr;
  return found->second.region.get();
}

void Memory::for_each(const std::function<void(Region&)>& visit) {
  for (const auto& region : regions_) visit(*region);
  for (const auto& [end, mapping] : mapped_) visit(*mapping.region);
}

void Memory::add_variables(const ptx::Module& module, std::span<const Slot> slots) {
  for (std::size_t i = 0; i < slots.size(); ++i) {
    if (slots[i] < next_slot()) continue;
    const ptx::Variable& variable = module.variables[i];
    const bool constant = variable.space == ptx::Space::constant;
    Region empty{.name = variable.name,
                 .space = constant ? Region::Space::constant : Region::Space::global,
                 .read_only = constant,
                 .start = start_of(slots[i])};
    Region& region =
        slots[i] < kSpareSlots ? add(std::move(empty)) : map(std::move(empty), Address{1} << 38);
    if (!constant && variable.space != ptx::Space::global) continue;
    region.pages = support::Zeros<std::byte>(region.size = variable.size);
    region.data = region.pages.data();
    region.used = variable.relocations.empty() ? variable.initial.size() : variable.size;
    std::ranges::copy(std::as_bytes(std::span(variable.initial)), region.data);
    for (const auto& [offset, size, shift, target] : variable.relocations) {
      const Address address = target.kind == ptx::Operand::Kind::function
                                  ? start_of(kFunctionSlot) + target.index
                                  : start_of(slots[target.index]) + target.bits;
      const std::uint64_t bits = address >> shift;
      std::memcpy(region.data + offset, &bits, size);
    }
  }
}

}  // namespace clinic::sim
