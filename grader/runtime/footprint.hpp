// What one launch did to global memory, as far as the runtime must know.
#pragma once

#include <algorithm>
#include <limits>
#include <unordered_map>

#include "runtime/buffers.hpp"
#include "sim/events.hpp"

namespace clinic::runtime {

class Footprint final : public sim::Observer {
 public:
  struct Use {
    unsigned access_size = 0;  // of the first
    bool written = false;

    // The bytes that plain stores span. Atomics are left out, since the host may meet one with one
    // of its own.
    std::uint64_t first = std::numeric_limits<std::uint64_t>::max();
    std::uint64_t end = 0;
  };

  explicit Footprint(Buffers& buffers) : buffers_(buffers) {}

  // By the start of the region.
  [[nodiscard]] const std::unordered_map<sim::Address, Use>& uses() const { return uses_; }

  void accessed(const sim::Access& access) override {
    if (access.region->space != sim::Region::Space::global) return;
    Use& use = uses_.try_emplace(access.region->start, Use{access.size}).first->second;
    use.written |= writes(access.action);
    if (access.action != sim::Action::write) return;
    for (const unsigned lane : sim::Lanes(access.by.lanes)) {
      use.first = std::min(use.first, (*access.offsets)[lane]);
      use.end = std::max(use.end, (*access.offsets)[lane] + access.size);
    }
  }

  // A buffer that no parameter gives a type has elements of the size of its first access.
  void launch_ended(const sim::Ending& /*ending*/) override {
    for (const auto& [start, use] : uses_) {
      const Buffer* buffer = buffers_.find(start);
      if (buffer == nullptr || buffer->is_variable() || buffer->region->element_size != 0) continue;
      buffer->region->element_size = use.access_size;
    }
  }

 private:
  Buffers& buffers_;
  std::unordered_map<sim::Address, Use> uses_;
};

}  // namespace clinic::runtime
