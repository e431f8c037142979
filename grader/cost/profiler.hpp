// Follows one launch of a kernel's optimised build, and makes its profile.
#pragma once

#include <deque>
#include <memory>
#include <unordered_map>
#include <vector>

#include "cost/caches.hpp"
#include "cost/estimate.hpp"
#include "cost/handovers.hpp"
#include "cost/sampler.hpp"
#include "cost/timeline.hpp"
#include "sim/run.hpp"

namespace clinic::cost {

// It must be the launch's follower, its source of blocks and one of its observers.
class Profiler final : public sim::Observer, public sim::Follower, public sim::BlockSource {
 public:
  Profiler(const sim::Program& program, const Prices& prices, const compile::Resources& resources,
           const sim::Launch& launch, const Sampling& sampling);

  std::optional<std::uint32_t> next_block(bool is_needed) override;
  void block_started(sim::Resident resident) override;
  void block_ended(sim::Resident resident) override;
  void barrier_passed(sim::Resident resident, sim::Line line) override;
  void ran(const sim::Stretch& stretch) override;
  void accessed(const sim::Access& made) override;
  void gate_reached(const sim::Actors& by, sim::Gate gate) override;
  void gate_opened(sim::Resident resident, sim::Gate gate, sim::Line line) override;
  void gate_passed(const sim::Actors& by, sim::Gate gate) override;
  void copy_started(const sim::Copy& copy) override;
  void copies_marked(const sim::CopyMark& mark) override;
  void accessed_local(const sim::Access& access) override;
  void prefetched(const sim::Access& access) override;
  void slept(std::uint32_t nanoseconds) override;
  std::optional<std::uint64_t> clock(bool in_nanoseconds) override;

  // Of the whole launch, from the blocks that have ended.
  [[nodiscard]] KernelProfile profile() const;

 private:
  // What adds up over blocks, and so is scaled to those that are left out.
  struct SiteSums {
    double runs = 0;    // these three, less the same of the instruction before
    double reruns = 0;  // that unrolling adds
    double lanes = 0;
    Tally counts;
    Loads loads{};
    double past_l1 = 0;  // bytes
  };
  struct Sums {
    std::vector<SiteSums> sites;
    std::vector<Traffic> arrays;
    Timeline::Times times;
    double blocks = 0;
  };

  // A site's requests mostly have the shape of the one before.
  struct Pattern {
    sim::Row offsets{};  // from the first lane's word
    sim::Mask lanes = 0;
    check::Passes passes;
    std::optional<Request> worst;
    unsigned ways = 1;
  };

  // One instruction.
  struct Site {
    sim::Line line;
    const Price* price = nullptr;
    std::unique_ptr<Pattern> pattern;
    const sim::Region* region = nullptr;  // that it last used, and its place in `arrays_`
    std::size_t array = 0;
  };

  struct Array {
    std::uint64_t first = ~std::uint64_t{0};  // cache lines
    std::uint64_t last = 0;
    std::uint32_t block = 0;
    bool has_several_blocks = false;
  };

  // A warp's way through a loop that the assembler unrolls.
  struct Loop {
    std::size_t first = 0;  // sites
    std::size_t end = 0;
    unsigned turns = 0;
    sim::Mask lanes = 0;
    unsigned remainders = 0;  // of the turns after which lanes have left, in fours, all or-ed
  };

  // A warp's polls of one place in memory, or of the clock, with no other access between them.
  struct Wait {
    const Site* site = nullptr;
    std::uint64_t place = 0;
    std::uint64_t value = 0;  // that the last one found
    Cycles start{};
  };

  struct GateTimes {
    Cycles reached{};
    Cycles opened{};
  };

  struct CopyTime {
    std::uint32_t serial = 0;
    Cycles landed{};  // it, and its warp's copies before it
  };

  struct Block {
    std::unordered_map<sim::Gate, GateTimes> gates;
    std::array<std::vector<CopyTime>, sim::kWarpSize> copies;  // by warp
    std::array<Loop, sim::kWarpSize> loops;                    // these two by warp
    std::array<Wait, sim::kWarpSize> waits;
    Timeline timeline;
    double work = 0;
  };

  void leave(Loop& loop);
  bool repeats_pattern(const sim::Access& access);
  void keep_if_worst(const sim::Access& access, unsigned cost, double waste);
  void access_shared(const sim::Access& access);
  void access_global(const sim::Access& access);
  std::size_t array_of(const sim::Access& access, const check::CacheLines& touched);
  void sync_grid(const sim::Access& access);
  void follow_wait(const sim::Access& access);
  void follow_handover(const sim::Access& access);
  void queue_atomic(const sim::Access& access);
  void take_time(bool is_global, double passes, Cycles latency, double lines = 0, double l2 = 0);

  [[nodiscard]] Sums scaled_sums() const;
  [[nodiscard]] double add_dram(Sums& sums) const;
  [[nodiscard]] double hot_instructions(const Sums& sums) const;
  void add_spills(const Sums& sums, LineProfile& line) const;

  const sim::Program& program_;
  KernelProfile kernel_;  // what is known beforehand
  Sampler sampler_;
  L1Cache l1_;
  double local_misses_ = 0;  // the share of loads from local memory that L1 lacks
  AtomicQueues queues_;
  Handovers handovers_;
  std::optional<std::size_t> spinning_site_;  // the last, if the kernel has any
  sim::Address grid_workspace_;
  std::vector<sim::Line> grid_syncs_;

  std::vector<std::size_t> first_sites_;  // by function
  std::vector<Site> sites_;
  std::size_t rows_ = 0;
  std::unordered_map<const sim::Region*, std::size_t> array_places_;
  std::vector<Array> arrays_;
  std::deque<Block> blocks_;  // by seat

  Sums sums_;
  Sums unscaled_;  // of the blocks that stand for themselves
  Timeline::Times slowest_;

  // At the last instruction that was run.
  Block* block_ = nullptr;
  Wait* wait_ = nullptr;
  Site* site_ = nullptr;
  SiteSums* site_sums_ = nullptr;
};

}  // namespace clinic::cost
