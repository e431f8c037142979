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
  void copy_started(const sim::Copy& copy) override;
  void gate_opened(sim::Resident resident, sim::Gate /*gate*/, sim::Line line) override {
    barrier_passed(resident, line);
  }

  [[nodiscard]] Counts counts() const;

 private:
  void count(const sim::Access& access);

  struct BufferCounts {
    std::uint64_t accesses = 0;
    std::uint64_t read_bytes = 0;
    std::uint64_t copied_bytes = 0;  // of those, by asynchronous copies
  };

  struct BlockCounts {
    std::vector<std::uint64_t> work;  // by thread
    std::vector<std::uint64_t> accesses;
    std::uint64_t barriers = 0;
    std::map<const sim::Region*, BufferCounts> by_buffer;
  };

  std::uint64_t block_threads_ = sim::kWarpSize;
  std::vector<BlockCounts> running_;  // by seat
  Counts counts_;
};

}  // namespace clinic::check
