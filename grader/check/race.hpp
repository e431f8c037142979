// Finds races among the events of a launch. Without fences it misses none, whatever the schedule:
// it forgets an access only when another that it keeps would meet every race that this one would.
#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <tuple>
#include <unordered_map>
#include <vector>

#include "check/checker.hpp"
#include "check/ordering.hpp"
#include "check/screen.hpp"
#include "check/shadow.hpp"

namespace clinic::check {

struct ThreadAccess {
  sim::Thread thread;
  sim::Line line;
  sim::Action action = sim::Action::read;
  sim::Scope scope = sim::Scope::device;
  bool is_copy = false;  // an asynchronous one's write
};

// Hears of each thread's part in each race that is seen, with the address of a byte at stake.
using RaceListener = std::function<void(const ThreadAccess& access, sim::Address address)>;

// Two accesses that nothing orders, or that only lack the reader's fence.
struct Conflict {
  Fault fault = Fault::race;  // or a harmless one
  sim::Address address = 0;
  unsigned size = 4;
  ThreadAccess earlier;
  ThreadAccess later;
};

// It is blamed on `a`.
Finding finding_of(const Conflict& conflict, const ThreadAccess& a, const ThreadAccess& b,
                   const Names& names);

class RaceChecker final : public Checker {
 public:
  // What the kernel's code holds, and so what may yet excuse an access.
  struct Traits {
    std::uint32_t block_threads = 1;
    bool has_fence = false;
    bool has_compare_and_swap = false;
    bool has_gate = false;
  };

  // With `atomics`, one that changes nothing counts as a read, and races with those that do.
  // With `nothing`, only the screen is at work, to show that blocks are independent.
  enum class Finds { races, atomics, nothing };

  // It keeps no record of the accesses that the screen clears.
  explicit RaceChecker(RaceListener on_race = {}, Finds finds = Finds::races,
                       Screen* screen = nullptr)
      : on_race_(std::move(on_race)), finds_(finds), screen_(screen) {}

  void start(Traits traits);
  void launch_started(const sim::Program& program, const sim::Memory& memory,
                      const sim::Launch& launch) override;
  void launch_ended(const sim::Ending& ending) override;
  void block_started(sim::Resident resident) override;
  void block_ended(sim::Resident resident) override;
  void barrier_passed(sim::Resident resident, sim::Line line) override;
  void warp_synced(const sim::Actors& by) override { ordering_.warp_synced(by); }
  void fenced(const sim::Actors& by, sim::Scope scope) override { ordering_.fenced(by, scope); }
  [[nodiscard]] bool watches_accesses() const override { return true; }
  void accessed(const sim::Access& access) override;
  void gate_reached(const sim::Actors& by, sim::Gate gate) override {
    ordering_.gate_reached(by, gate);
  }
  void gate_opened(sim::Resident resident, sim::Gate gate, sim::Line /*line*/) override {
    ordering_.gate_opened(resident, gate);
  }
  void gate_passed(const sim::Actors& by, sim::Gate gate) override {
    ordering_.gate_passed(by, gate);
  }
  void mbarrier_used(const sim::Access& access) override;
  void copy_started(const sim::Copy& copy) override { check_all(copy.to); }
  void copies_marked(const sim::CopyMark& mark) override { ordering_.copies_marked(mark); }
  void report(const Names& names, Report& report) override;

  [[nodiscard]] const auto& conflicts() const { return conflicts_.entries(); }

 private:
  // Neighbouring lanes of one access that do the same to one word.
  struct Visit {
    const sim::Access& access;
    sim::Actors by;
    std::uint64_t word;
    Record record;
  };

  // Plain reads that met an atomic, and are races unless their threads go on to compare-and-swap.
  struct PendingRace {
    sim::Mask lanes = 0;
    Conflict conflict;
  };
  using PendingKey = std::tuple<std::uint32_t, std::uint32_t, sim::Address>;  // block, warp, word

  Shadow& shadow_of(const sim::Access& access);
  template <class Act>
  void for_each_visit(const sim::Access& access, Act act);
  void check_all(const sim::Access& access);
  void record_landing(const sim::Access& access);
  void excuse_reads(Shadow& shadow, const Visit& visit);
  void check(Shadow& shadow, const Visit& visit);
  bool judge(const Record& earlier, const Visit& visit, LanePair lanes);
  void record(const Conflict& conflict);
  [[nodiscard]] sim::Mask racing_lanes(const Record& earlier, const Visit& visit,
                                       bool of_earlier) const;
  [[nodiscard]] static Conflict conflict(Fault fault, const Record& earlier, const Visit& visit,
                                         LanePair lanes);

  RaceListener on_race_;
  Finds finds_;
  Screen* screen_;
  Traits traits_;
  Ordering ordering_{1};
  std::unordered_map<const sim::Region*, Shadow> shadows_;
  std::vector<std::vector<Shadow*>> shared_shadows_;  // by seat
  std::vector<std::uint32_t> running_blocks_;
  std::map<PendingKey, PendingRace> pending_;
  FirstEvents<Conflict> conflicts_;
  std::uint64_t races_ = 0;
};

}  // namespace clinic::check
