// Runs the blocks of a large launch on many cores, for as long as they have nothing to report and
// the screen shows that none depends on another. The launch's own machine runs the first few, and
// all from the first that has something. So no finding depends on the number of cores.
#pragma once

#include <atomic>
#include <cstdint>
#include <mutex>
#include <optional>
#include <vector>

#include "check/inspection.hpp"

namespace clinic::check {

// Thrown through the launch's own machine, which must start again. Blocks count in the order of the
// schedule.
struct Disturbance {
  std::uint64_t first_block = 0;
};

class Crew final : public sim::BlockSource {
 public:
  static bool suits(const sim::Code& code, const sim::Launch& launch);

  // It takes no block from `quiet_blocks` on. `launch.blocks` decides first, if there is one.
  Crew(const sim::Program& program, sim::Memory& memory, sim::Launch launch, const Options& options,
       GlobalMarks& marks, std::uint64_t quiet_blocks);

  // The run of the launch's own machine, whose source of blocks this is.
  void serve(const sim::Run& run) { run_ = &run; }

  std::optional<std::uint32_t> next_block(bool is_needed) override;
  void before_atomic() override { ++atomics_; }

  // These are of the blocks that it has run.
  [[nodiscard]] std::uint64_t blocks_done() const { return blocks_done_; }
  [[nodiscard]] std::uint64_t steps() const { return steps_; }
  [[nodiscard]] std::uint64_t work() const { return work_; }

 private:
  class Member;

  // The first block that a member has yet to finish, in a cache line of its own.
  struct alignas(64) Position {
    std::atomic<std::uint64_t> block = ~std::uint64_t{0};
  };

  [[nodiscard]] std::uint32_t rank_of(std::uint64_t block) const;
  void run_members();
  bool should_stop();

  const sim::Program& program_;
  sim::Memory& memory_;
  sim::Launch launch_;
  const Options& options_;
  GlobalMarks& marks_;
  const sim::Run* run_ = nullptr;
  std::uint64_t count_ = launch_.shape.grid.count();
  std::uint64_t given_ = 0;  // to the launch's own machine
  std::uint64_t atomics_ = 0;
  bool has_decided_ = false;

  std::uint64_t batch_ = 1;  // blocks that a member takes at once
  std::vector<Position> positions_;
  std::atomic<std::uint64_t> quiet_blocks_;
  std::atomic<bool> is_abandoned_ = false;
  alignas(64) std::atomic<std::uint64_t> next_ = 0;
  std::atomic<std::uint64_t> blocks_done_ = 0;
  std::mutex mutex_;
  std::uint64_t steps_ = 0;
  std::uint64_t work_ = 0;
};

}  // namespace clinic::check
