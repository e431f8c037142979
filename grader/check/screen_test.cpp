// Whatever the screen clears, the race checker must have nothing to say of.
#include "check/screen.hpp"

#include <doctest/doctest.h>

#include "check/made_access.hpp"
#include "check/race.hpp"
#include "support/random.hpp"

namespace clinic::check {
namespace {

using Depth = Scrutiny::Depth;

// Most accesses are of one kind, and in the warp's own part of the region, so many have no race.
void play_random_trace(std::uint64_t seed, const sim::Region& region, RaceChecker& checker) {
  using enum sim::Action;
  support::Random random(seed);
  const sim::Action usual = random.pick({read, write, atomic_write});
  checker.start({2 * sim::kWarpSize});
  for (std::uint32_t block = 0; block < 2; ++block) {
    checker.block_started({block});
    for (int events = random.between(1, 4); events > 0; --events) {
      if (random.one_in(4)) checker.barrier_passed({block}, {});
      const std::uint32_t warp = random.between(0, 1);
      const sim::Mask lanes =
          random.pick({sim::kAllLanes, 1U, 0x80000000U, static_cast<sim::Mask>(random.next()) | 2});
      const sim::Action action =
          random.one_in(3) ? random.pick({read, write, atomic_write}) : usual;
      const unsigned size = is_atomic(action) ? 4 : random.pick({4, 4, 4, 1, 16});
      const std::uint64_t part = random.one_in(4) ? random.between(0, 3) : 2 * block + warp;
      checker.accessed(MadeAccess({{block}, warp, lanes}, region, action,
                                  1024 * part + (random.one_in(4) ? size : 0),
                                  size * random.pick({1, 1, 1, 1, 0, 2}), size, events)
                           .access);
    }
    checker.block_ended({block});
  }
}

// The depth that the trace needs.
Depth screen_trace(std::uint64_t seed, const sim::Region& region) {
  for (ScreenPlan plan;;) {
    GlobalMarks marks(plan);
    Screen screen(marks);
    RaceChecker checker({}, RaceChecker::Finds::races, &screen);
    try {
      play_random_trace(seed, region, checker);
      return plan.of(region.start).depth;
    } catch (const Doubt& doubt) {
      plan.heed(doubt);
    }
  }
}

TEST_CASE("the screen clears no trace with a conflict, and nearly all without") {
  for (const sim::Slot slot : {sim::kSharedSlots, sim::kGlobalSlots}) {
    using enum sim::Region::Space;
    const sim::Region region{.space = slot == sim::kSharedSlots ? shared : global,
                             .start = sim::start_of(slot),
                             .size = 8192};
    std::map<Depth, int> traces;
    int needless = 0;
    for (int seed = 0; seed < 5000; ++seed) {
      RaceChecker exact;
      play_random_trace(seed, region, exact);
      const Depth depth = screen_trace(seed, region);
      CAPTURE(seed);
      REQUIRE((depth == Depth::exact || exact.conflicts().empty()));
      ++traces[depth];
      needless += depth == Depth::exact && exact.conflicts().empty() ? 1 : 0;
    }
    for (const Depth depth : {Depth::phases, Depth::owners, Depth::exact})
      CHECK(traces[depth] > 200);
    CHECK(needless < traces[Depth::exact] / 4);  // one thread's atomic beside its own plain access
  }
}

}  // namespace
}  // namespace clinic::check
