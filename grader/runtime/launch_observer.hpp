// What one launch did to global memory, as far as the runtime must know.
#pragma once

#include <unordered_map>

#include "runtime/buffers.hpp"
#include "runtime/footprint.hpp"
#include "sim/events.hpp"

namespace clinic::runtime {

class LaunchObserver final : public sim::Observer {
 public:
  struct Use {
    unsigned access_size = 0;  // of the first
    bool read = false;
    bool written = false;
    double bytes = 0;
    std::optional<sim::Address> watched_at;  // as `Buffers::watched_address` gives the start
  };

  explicit LaunchObserver(Buffers& buffers) : buffers_(buffers) {}

  // By the start of the region.
  [[nodiscard]] const std::unordered_map<sim::Address, Use>& uses() const { return uses_; }
  Footprint take_footprint() { return std::move(footprint_); }

  void accessed(const sim::Access& access) override {
    if (access.region->space == sim::Region::Space::shared) return;
    const auto [entry, is_new] = uses_.try_emplace(access.region->start, Use{access.size});
    Use& use = entry->second;
    if (is_new) use.watched_at = buffers_.watched_address(access.region->start);
    use.read |= access.reads;
    use.written |= writes(access.action);
    use.bytes += access.size * std::popcount(access.by.lanes);
    if (!use.watched_at) return;

    // An atomic of a block's scope is none to another kernel.
    const sim::Action plain = writes(access.action) ? sim::Action::write : sim::Action::read;
    const sim::Action action = access.scope == sim::Scope::block ? plain : access.action;
    const sim::Row& offsets = *access.offsets;
    std::uint64_t first = offsets[sim::first_lane(access.by.lanes)];
    std::uint64_t end = first;
    const auto add_run = [&] {
      footprint_.add(*use.watched_at + first, end - first, action, access.by.line);
    };
    for (const unsigned lane : sim::Lanes(access.by.lanes)) {
      if (offsets[lane] < first || offsets[lane] > end) {
        add_run();
        first = end = offsets[lane];
      }
      end = std::max(end, offsets[lane] + access.size);
    }
    add_run();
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
  Footprint footprint_;
};

}  // namespace clinic::runtime
