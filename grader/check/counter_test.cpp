#include "check/counter.hpp"

#include <doctest/doctest.h>

#include "check/made_access.hpp"

namespace clinic::check {
namespace {

TEST_CASE("counts keep the busiest thread and the greediest block apart from the totals") {
  const sim::Region text{.name = "text"};
  Counter counter;
  for (std::uint32_t block = 0; block < 2; ++block) {
    sim::Actors by{{block, 0}, 0, sim::kAllLanes, {1, 7}};
    counter.block_started(by.resident);
    counter.worked(by, 10);
    counter.accessed(MadeAccess(by, text, sim::Action::read, 0, 16, 16).access);
    by.lanes = 1;
    counter.worked(by, std::uint64_t{5} * block);
    if (block == 1) counter.accessed(MadeAccess(by, text, sim::Action::atomic_write, 0).access);
    counter.barrier_passed(by.resident, {});
    counter.block_ended(by.resident);
  }
  const Counts counts = counter.counts();
  CHECK(counts.work == 645);
  CHECK(counts.busiest_work == 15);
  CHECK(counts.accesses == 65);
  CHECK(counts.busiest_accesses == 2);
  CHECK(counts.atomics == 1);
  CHECK(counts.barriers == 1);
  CHECK(counts.block_read_bytes.at("text") == 32 * 16 + 4);
  CHECK(counts.read_lines.at("text") == 7);
  CHECK(counts.block_accesses.at("text") == 33);
  CHECK(counts.access_lines.at("text") == 7);
  CHECK(counts.by_site.size() == 1);
  CHECK(counts.by_site.at({7, "text"}).sectors == 2 * 16 + 1);
}

}  // namespace
}  // namespace clinic::check
