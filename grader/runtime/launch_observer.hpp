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
    bool is_hosts_too = false;
    std::uint64_t bytes = 0;
    std::optional<sim::Address> watched_at;  // as `Buffers::watched_address` gives the start
  };

  explicit LaunchObserver(Buffers& buffers) : buffers_(buffers) {}

  // By the start of the region.
  [[nodiscard]] const std::unordered_map<sim::Address, Use>& uses() const { return uses_; }
  Footprint take_footprint() { return std::move(footprint_); }

  [[nodiscard]] std::unique_ptr<sim::Observer> twin() const override;
  void absorb(sim::Observer& twin) override;
  void launch_started(const sim::Program& program, const sim::Memory& memory,
                      const sim::Launch& launch) override;
  void accessed(const sim::Access& access) override;
  void launch_ended(const sim::Ending& ending) override;

 private:
  Use& use_of(const sim::Access& access);

  Buffers& buffers_;
  bool is_twin_ = false;
  std::unordered_map<sim::Address, Use> uses_;
  std::array<std::pair<const sim::Address, Use>*, 16> recent_{};
  Footprint footprint_;
};

}  // namespace clinic::runtime
