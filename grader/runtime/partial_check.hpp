// `check --sample`: shares a fixed time among a program's launches, and keeps what the blocks that
// it skips would have written from causing a finding.
#pragma once

#include <map>
#include <memory>
#include <set>

#include "engine/outcome.hpp"
#include "runtime/block_sample.hpp"
#include "runtime/footprint.hpp"
#include "runtime/modules.hpp"
#include "runtime/store_targets.hpp"

namespace clinic::runtime {

class PartialCheck {
 public:
  // `time` is for all that is not the program's own host code.
  PartialCheck(Seconds time, Buffers& buffers, FindingLog& log)
      : time_(time), buffers_(buffers), log_(log) {}

  // Round each call of the program's. The first throws `Stop` if time is up.
  void call_begins();
  void call_ends(bool has_waited);

  struct Launch {
    const Kernel& kernel;
    const sim::Launch& launch;
  };

  // Null if the launch is to be skipped. Until the call ends, the log knows if it can be trusted.
  std::unique_ptr<BlockSample> before_launch(const Launch& call, std::uint64_t schedule,
                                             unsigned threads);

  // Takes out of the outcome what only the sampling may have caused.
  void after_launch(const Launch& call, const BlockSample* sample, const Footprint& footprint,
                    engine::Outcome& outcome);

  // Whether any of those bytes is.
  static bool is_unknown(const Buffer& buffer, std::uint64_t first, std::uint64_t end);

  // `to` is null for the host's ordinary memory.
  void copied(Buffer* to, bool is_from_host, bool carries_unknown);

 private:
  using Clock = std::chrono::steady_clock;
  using Numbers = std::set<std::vector<std::uint64_t>>;

  // Of a kernel at one shape.
  struct History {
    std::uint64_t launches = 0;
    Seconds time{};
    std::vector<std::vector<std::byte>> arguments;  // of the last that was run
    bool was_partial = false;
  };

  [[nodiscard]] Seconds time_spent() const { return Clock::now() - start_ - hosts_time_; }
  History& history_of(const Launch& call);
  Numbers numbers_of(const Launch& call);
  std::set<sim::Region*> targets_of(const Launch& call);
  void host_reads_unknown();

  Seconds time_;
  Buffers& buffers_;
  FindingLog& log_;
  Clock::time_point start_ = Clock::now();
  Clock::time_point call_edge_ = start_;
  Seconds hosts_time_{};
  std::map<std::pair<const Kernel*, std::vector<std::uint64_t>>, History> histories_;
  std::map<const Kernel*, StoreTargets> targets_;
  Numbers trusted_;  // shapes, sizes and arguments from before the host read anything unknown
  std::uint64_t unknown_reads_ = 0;
  bool has_launched_ = false;    // since the last of those
  bool shares_unknown_ = false;  // since the host last waited
};

}  // namespace clinic::runtime
