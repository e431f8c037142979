// The race checker against a plain model that keeps every access and a vector clock for each
// thread.
#include "check/race.hpp"

#include <doctest/doctest.h>

#include <algorithm>
#include <map>
#include <set>

#include "check/made_access.hpp"
#include "support/random.hpp"

namespace clinic::check {
namespace {

using sim::Action;
using sim::Lanes;
using sim::Mask;

// Few threads meet often. Three warps and three blocks are enough to fill every summary.
constexpr unsigned kBlocks = 3;
constexpr unsigned kWarps = 3;
constexpr unsigned kLanes = 3;
constexpr unsigned kThreads = kBlocks * kWarps * kLanes;

unsigned number_of(const sim::Actors& by, unsigned lane) {
  return (by.resident.block * kWarps + by.warp) * kLanes + lane;
}

class Model {
 public:
  // The byte, and then the thread, line and action of the earlier access and of the later one.
  using Race = std::tuple<sim::Address, unsigned, unsigned, Action, unsigned, unsigned, Action>;
  std::set<Race> races;

  Model() {
    for (unsigned thread = 0; thread < kThreads; ++thread) threads_[thread].clock[thread] = 1;
  }

  void meet(const std::vector<unsigned>& threads) {
    Knowledge all;
    for (const unsigned thread : threads) all.join(threads_[thread]);
    for (const unsigned thread : threads) {
      threads_[thread] = all;
      ++threads_[thread].clock[thread];
    }
  }

  void reach(unsigned thread, sim::Gate gate) {
    arrived_[{thread / (kWarps * kLanes), gate}].join(threads_[thread]);
    ++threads_[thread].clock[thread];
  }

  void open(unsigned block, sim::Gate gate) {
    opened_[{block, gate}] = arrived_[{block, gate}];
    if (gate < sim::kNumberedBarriers) arrived_.erase({block, gate});
  }

  void pass(unsigned thread, sim::Gate gate) {
    threads_[thread].join(opened_[{thread / (kWarps * kLanes), gate}]);
  }

  void fence(unsigned thread) {
    Knowledge& own = threads_[thread];
    const unsigned first = thread / (kWarps * kLanes) * (kWarps * kLanes);
    for (unsigned other = first; other < first + kWarps * kLanes; ++other) {
      own.fenced[other] = std::max(own.fenced[other], own.clock[other]);
    }
    ++own.clock[thread];
  }

  void synchronise(const sim::Access& access, unsigned lane) {
    Knowledge& own = threads_[number_of(access.by, lane)];
    Clock& channel = channels_[{access.region, (*access.offsets)[lane]}];
    join(own.heard, channel);
    if (!writes(access.action)) return;
    join(channel, own.heard);
    join(channel, own.fenced);
  }

  void access(const sim::Access& access, unsigned lane) {
    const unsigned thread = number_of(access.by, lane);
    const Knowledge& own = threads_[thread];
    for (unsigned byte = 0; byte < access.size; ++byte) {
      const Past now{thread, own.clock[thread], access.by.line.number, access.action,
                     static_cast<std::uint8_t>((*access.values[0])[lane] >> (8 * byte))};
      auto& history = past_[{access.region, (*access.offsets)[lane] + byte}];
      for (const Past& old : history) {
        const bool ordered = old.time <= std::max(own.clock[old.thread], own.heard[old.thread]);
        const bool harmless =
            (!writes(old.action) && !writes(now.action)) ||
            (is_atomic(old.action) && is_atomic(now.action)) ||
            (old.action == Action::write && now.action == Action::write && old.value == now.value);
        if (ordered || harmless) continue;
        races.emplace(access.region->start + (*access.offsets)[lane] + byte, old.thread, old.line,
                      old.action, thread, now.line, now.action);
      }
      history.push_back(now);
    }
  }

 private:
  using Clock = std::array<unsigned, kThreads>;
  using Place = std::pair<const sim::Region*, std::uint64_t>;

  static void join(Clock& into, const Clock& other) {
    for (unsigned i = 0; i < kThreads; ++i) into[i] = std::max(into[i], other[i]);
  }

  struct Knowledge {
    Clock clock{};   // through barriers
    Clock fenced{};  // of that, what a fence has followed
    Clock heard{};   // through atomics

    void join(const Knowledge& other) {
      Model::join(clock, other.clock);
      Model::join(fenced, other.fenced);
      Model::join(heard, other.heard);
    }
  };
  struct Past {
    unsigned thread;
    unsigned time;
    unsigned line;
    Action action;
    std::uint8_t value;
  };

  std::array<Knowledge, kThreads> threads_;
  std::map<Place, Clock> channels_;
  std::map<std::pair<unsigned, sim::Gate>, Knowledge> arrived_, opened_;  // by block and gate
  std::map<Place, std::vector<Past>> past_;
};

// Feeds one random trace to both, and stops at the first race that either sees.
class Comparison {
 public:
  Comparison(std::uint64_t seed, bool with_fences, bool with_gates)
      : random_(seed), fences_(with_fences), gates_(with_gates) {
    checker_.start({kWarps * sim::kWarpSize, with_fences, false, with_gates});
  }

  void play() {
    const bool interleaved = fences_ && random_.one_in(2);
    for (std::uint32_t block = 0; block < kBlocks; ++block) {
      const sim::Resident resident{block, interleaved ? block : 0};
      checker_.block_started(resident);
      for (int events = interleaved ? 0 : random_.between(0, gates_ ? 72 : 24); events > 0;
           --events)
        step(resident);
      if (!interleaved) checker_.block_ended(resident);
    }
    for (int events = interleaved ? (gates_ ? 150 : 50) : 0; events > 0; --events) {
      const auto block = static_cast<std::uint32_t>(random_.between(0, kBlocks - 1));
      step({block, block});
    }
  }

  [[nodiscard]] bool model_raced() const { return !model_.races.empty(); }
  [[nodiscard]] bool checker_raced() const {
    return std::ranges::any_of(checker_.conflicts(),
                               [](const auto& entry) { return entry.event.fault == Fault::race; });
  }

  // Whether each race that the checker names is between the very accesses of one of the model's.
  [[nodiscard]] bool agrees_on_places() const {
    const auto number = [](sim::Thread thread) {
      return number_of({{thread.block}, thread.rank / sim::kWarpSize},
                       thread.rank % sim::kWarpSize);
    };
    return std::ranges::all_of(checker_.conflicts(), [&](const auto& entry) {
      const auto& [fault, address, size, a, b] = entry.event;
      return fault != Fault::race ||
             model_.races.contains({address, number(a.thread), +a.line.number, a.action,
                                    number(b.thread), +b.line.number, b.action});
    });
  }

 private:
  void step(sim::Resident resident) {
    if (model_raced() || checker_raced()) return;
    sim::Actors by{resident, static_cast<std::uint32_t>(random_.between(0, busy_warps_ - 1)),
                   random_.pick<Mask>({1, 1, 2, 4, 3, 5, 6, 7})};
    by.line.number = random_.between(1, 2);
    if (gates_ && !random_.one_in(3)) return use_gate(by);
    const int choice = random_.between(0, fences_ ? 19 : 9);
    if (choice < barrier_share_) {
      barrier(by);
    } else if (choice < 5) {
      sync_warp(by);
    } else if (choice < 10) {
      touch(by);
    } else if (choice < 14) {
      checker_.fenced(by, sim::Scope::device);
      for (const unsigned lane : Lanes(by.lanes)) model_.fence(number_of(by, lane));
    } else {
      apply(MadeAccess(by, global_, random_.pick({Action::atomic_write, Action::atomic_read}),
                       random_.pick({16, 20})));
    }
  }

  void barrier(const sim::Actors& by) {
    checker_.barrier_passed(by.resident, {});
    std::vector<unsigned> threads;
    for (unsigned i = 0; i < kWarps * kLanes; ++i) {
      threads.push_back(by.resident.block * kWarps * kLanes + i);
    }
    model_.meet(threads);
  }

  void use_gate(const sim::Actors& by) {
    const auto gate = random_.pick<sim::Gate>({1, sim::kNumberedBarriers});
    if (random_.one_in(2)) {
      checker_.gate_passed(by, gate);
      for (const unsigned lane : Lanes(by.lanes)) model_.pass(number_of(by, lane), gate);
      return;
    }
    checker_.gate_reached(by, gate);
    for (const unsigned lane : Lanes(by.lanes)) model_.reach(number_of(by, lane), gate);
    if (random_.one_in(3)) return;
    checker_.gate_opened(by.resident, gate, {});
    model_.open(by.resident.block, gate);
  }

  void sync_warp(sim::Actors by) {
    std::vector<unsigned> threads;
    for (const unsigned lane : Lanes(by.lanes)) threads.push_back(number_of(by, lane));
    model_.meet(threads);
    if (threads.size() == kLanes) by.lanes = sim::kAllLanes;
    checker_.warp_synced(by);
  }

  // Most accesses of a trace are of one harmless kind, so that it lasts long enough to forget some.
  void touch(const sim::Actors& by) {
    const Action action = random_.one_in(6)
                              ? random_.pick({Action::read, Action::write, Action::atomic_write})
                              : usual_;
    const unsigned size = is_atomic(action) ? 4 : random_.pick({4, 4, 4, 1, 8});
    const sim::Region& region = in_shared_ ? shared_[by.resident.block] : global_;
    apply(MadeAccess(by, region, action, random_.between(0, 8 / size - 1) * size,
                     size < 8 && random_.one_in(4) ? size : 0, size, random_.one_in(5) ? 1 : 0));
  }

  void apply(const MadeAccess& made) {
    checker_.accessed(made.access);
    for (const unsigned lane : Lanes(made.access.by.lanes)) {
      if (is_atomic(made.access.action)) model_.synchronise(made.access, lane);
    }
    for (const unsigned lane : Lanes(made.access.by.lanes)) model_.access(made.access, lane);
  }

  static sim::Region region(sim::Region::Space space, sim::Slot slot) {
    return {.space = space, .start = sim::start_of(slot), .size = 32};
  }

  support::Random random_;
  bool fences_;
  bool gates_;
  Action usual_ = random_.pick({Action::read, Action::write, Action::atomic_write});
  bool in_shared_ = random_.one_in(3);
  int barrier_share_ = random_.between(0, 4);
  int busy_warps_ = random_.between(1, kWarps);
  sim::Region global_ = region(sim::Region::Space::global, sim::kGlobalSlots);
  std::array<sim::Region, kBlocks> shared_{region(sim::Region::Space::shared, sim::kSharedSlots),
                                           region(sim::Region::Space::shared, sim::kSharedSlots),
                                           region(sim::Region::Space::shared, sim::kSharedSlots)};
  RaceChecker checker_;
  Model model_;
};

void check_agreement(bool with_fences, bool with_gates = false) {
  constexpr int kTraces = 20000;
  int racy = 0;
  for (int seed = 0; seed < kTraces; ++seed) {
    Comparison comparison(seed, with_fences, with_gates);
    comparison.play();
    racy += comparison.model_raced() ? 1 : 0;
    CAPTURE(seed);
    REQUIRE(comparison.checker_raced() == comparison.model_raced());
    REQUIRE(comparison.agrees_on_places());
  }
  CHECK(racy > kTraces / 10);
  CHECK(racy < kTraces * 9 / 10);
}

TEST_CASE("the race checker agrees with vector clocks on random traces") { check_agreement(false); }

TEST_CASE("the race checker agrees with vector clocks on random traces with fences") {
  check_agreement(true);
}

TEST_CASE("the race checker agrees with vector clocks on random traces with gates") {
  check_agreement(false, true);
  check_agreement(true, true);
}

}  // namespace
}  // namespace clinic::check
