#include "sim/journal.hpp"

#include <doctest/doctest.h>

namespace clinic::sim {
namespace {

struct Journalled {
  Journalled() {
    region.own(10000);
    region.fill_with_garbage();
    region.data[5000] = std::byte{1};
    region.definedness.mark_written(5000, 1);
  }

  void write(Journal& journal, std::uint64_t offset, std::uint8_t value) {
    const Row offsets{{offset}};
    journal.save(region, {.by = {.lanes = 1}, .offsets = &offsets, .size = 1});
    region.data[offset] = std::byte{value};
    region.definedness.mark_written(offset, 1);
  }

  Memory memory;
  Region& region = memory.add({});
};

TEST_CASE_FIXTURE(Journalled, "undoing puts back what a launch wrote, and nothing beside it") {
  Journal journal(memory);
  for (const std::uint64_t offset : {0, 5000, 5000, 9999}) write(journal, offset, 2);
  region.data[5001] = std::byte{3};  // by the host
  journal.undo();
  CHECK(region.data[0] == kGarbage);
  CHECK(region.data[5000] == std::byte{1});
  CHECK(region.data[5001] == std::byte{3});
  CHECK(region.data[9999] == kGarbage);
  CHECK(region.definedness.unwritten_at(4999, 3) == 0xff00ff);
  CHECK(region.definedness.unwritten_at(9999) == 0xff);
}

TEST_CASE_FIXTURE(Journalled, "a flashback has the memory of before, and leaves no trace") {
  Region& block = memory.add({.on_heap = true});
  block.own(8);
  Journal journal(memory);
  write(journal, 5000, 2);
  journal.free(block);
  const Slot next = memory.next_slot();
  for (int again = 0; again < 2; ++again) {
    {
      Journal::Flashback before(journal);
      CHECK(region.data[5000] == std::byte{1});
      CHECK(region.definedness.unwritten_at(0) == 0);
      CHECK(block.size == 8);
      write(before.journal(), 5000, 3);
      write(before.journal(), 7, 3);
      before.journal().free(block);
      memory.add({.on_heap = true});
    }
    CHECK(region.data[5000] == std::byte{2});
    CHECK(region.data[7] == kGarbage);
    CHECK(region.definedness.unwritten_at(7) == 0xff);
    CHECK(block.freed);
    CHECK(memory.next_slot() == next);
  }
}

}  // namespace
}  // namespace clinic::sim
