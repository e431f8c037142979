// Counts what a launch costs, for budgets.
#pragma once

#include <cstdint>
#include <map>
#include <vector>

#include "check/counts.hpp"
#include "sim/run.hpp"

namespace clinic::check {

class Counter final : public sim::Observer {
 public:
  void launch_started(const sim::Program& program, const sim::Memory& memory,
                      const sim::Launch& launch) override;
  void block_started(sim::Resident resident) override;
  void block_ended(sim::Resident resident) override;
  void barrier_passed(sim::Resident resident, sim::Line line) override;
  [[nodiscard]] bool counts_work() const override { return true; }
  void worked(const sim::Actors& by, std::uint64_t instructions) override;
  void accessed(const sim::Access& access) override;

  [[nodiscard]] Counts counts() const;

 private:
  struct BlockCounts {
    std::vector<std::uint64_t> work;  // by thread
    std::vector<std::uint64_t> accesses;
    std::uint64_t barriers = 0;
    std::map<const sim::Region*, Metrics> by_buffer;
  };

  std::uint64_t block_threads_ = sim::kWarpSize;
  std::vector<BlockCounts> running_;  // by seat
  Counts counts_;
};

}  // namespace clinic::check
