// The memory that a kernel can reach. Every access goes through a region's bounds, so no kernel can
// touch the host's own memory.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "ptx/module.hpp"
#include "sim/address.hpp"
#include "sim/definedness.hpp"
#include "support/sparse.hpp"
#include "support/zeros.hpp"

namespace clinic::sim {

// What unwritten memory holds: a large number in any type, and never zero.
inline constexpr std::byte kGarbage{0x5b};

struct SavedPage;

// One buffer, variable or shared array.
struct Region {
  enum class Space : std::uint8_t { global, constant, shared, local };
  static constexpr std::uint64_t kAllUsed = ~std::uint64_t{0};

  std::string name;                // as the user knows it, or as the PTX does if:
  std::uint64_t element_size = 0;  // is 0
  Space space = Space::global;
  bool read_only = false;
  bool on_heap = false;  // from a kernel's own malloc
  bool freed = false;

  Address start = 0;
  std::uint64_t size = 0;
  std::byte* data = nullptr;  // `storage`, `pages`, or bytes that outlive the region
  std::vector<std::byte> storage;
  support::Zeros<std::byte> pages;  // of a variable, which can be huge and hardly used
  std::uint64_t used = kAllUsed;    // until it is written: bytes from here on are zero
  Definedness definedness;
  support::Sparse<SavedPage*>* saved_pages = nullptr;  // a `Journal`'s

  [[nodiscard]] bool is_untouched_variable() const { return used != kAllUsed; }

  // Grows or shrinks `storage`, and uses it.
  void own(std::uint64_t bytes);
  void fill_with_garbage();

  // Keeps only its name and place, so that every later access strays and can be explained.
  void free();
};

// What outlives a block: global and constant memory.
class Memory {
 public:
  // Gives it the next slot.
  Region& add(Region region);

  // For memory that the host shares, and for spare slots: it stays at its own `start`. Addresses
  // within `margin` of it count as its slot, and it replaces any region that had them.
  Region& map(Region region, std::uint64_t margin);

  [[nodiscard]] Slot next_slot() const { return kGlobalSlots + static_cast<Slot>(regions_.size()); }

  // Gives their initial values to those of the module's variables whose slots are not in use yet.
  void add_variables(const ptx::Module& module, std::span<const Slot> slots);

  // Takes away the regions that `add` has put in that slot and after it.
  void remove_from(Slot first) { regions_.resize(first - kGlobalSlots); }

  void for_each(const std::function<void(Region&)>& visit);

  // Bytes that kernels have from malloc, and have not freed.
  std::uint64_t& heap_in_use() { return heap_in_use_; }

  // The region in whose slot the address lies, within its bounds or not.
  [[nodiscard]] Region* find(Address address) const {
    const Slot index = slot_of(address) - kGlobalSlots;
    return index < regions_.size() ? regions_[index].get() : find_mapped(address);
  }

 private:
  struct Mapping {
    Address first = 0;
    std::unique_ptr<Region> region;
  };

  [[nodiscard]] Region* find_mapped(Address address) const;

  std::vector<std::unique_ptr<Region>> regions_;
  std::map<Address, Mapping> mapped_;  // by the address that follows
  std::uint64_t heap_in_use_ = 0;
};

}  // namespace clinic::sim
