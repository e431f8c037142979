#include "check/request.hpp"

#include <doctest/doctest.h>

#include <sstream>

#include "check/made_access.hpp"
#include "support/files.hpp"
#include "support/text.hpp"
#include "testing/environment.hpp"

namespace clinic::check {
namespace {

TEST_CASE("every recorded request has the conflicts, passes and sectors that it has on an H100") {
  const std::string recorded =
      support::read_file(testing::source_root() / "grader/check/requests.txt");
  const sim::Region region;
  int count = 0;
  for (const std::string_view line : support::split_lines(recorded)) {
    if (line.starts_with('#')) continue;
    std::istringstream words{std::string(line)};
    MadeAccess made({}, region, sim::Action::read, 0);
    sim::Access& load = made.access;
    words >> load.size;
    for (unsigned lane = 0; lane < sim::kWarpSize; ++lane) {
      int element = 0;
      words >> element;
      made.offsets[lane] = static_cast<std::uint64_t>(element) * load.size;
      if (element >= 0) load.by.lanes |= sim::lane_bit(lane);
    }
    sim::Access store = load;
    store.action = sim::Action::write;
    INFO(line);
    for (const unsigned ours :
         {passes_of(load).conflicts, passes_of(store).conflicts, passes_of(load).made,
          passes_of(store).made, sectors_of(load), sectors_of(store)}) {
      unsigned theirs = 99;
      words >> theirs;
      CHECK(ours == theirs);
    }
    ++count;
  }
  CHECK(count == 208);
}

TEST_CASE("a conflict has as many ways as its busiest bank has words") {
  const sim::Region region;
  const auto passes = [&](std::uint64_t stride, unsigned size = 4) {
    return passes_of(
        MadeAccess({.lanes = sim::kAllLanes}, region, sim::Action::read, 0, stride, size).access);
  };
  CHECK(passes(1, 1).ways == 1);
  CHECK(passes(8).ways == 2);
  CHECK(passes(128).ways == 32);
  CHECK(passes(132).ways == 1);
  CHECK(passes(32, 16).ways == 2);
  CHECK(passes(0).bytes == 4);
  CHECK(passes(0).sharers[0] == 32);
  CHECK(passes(1, 1).bytes == 32);
}

}  // namespace
}  // namespace clinic::check
