// What memory held before a launch wrote to it, so that the launch can be run again. It costs in
// proportion to the pages that are written, and next to nothing for one that held a single value.
#pragma once

#include <array>
#include <atomic>
#include <memory>
#include <mutex>
#include <vector>

#include "sim/events.hpp"
#include "support/sparse.hpp"

namespace clinic::sim {

// Only the bytes that a kernel wrote are ever put back, since the host's threads may be using the
// rest of their page.
struct SavedPage {
  static constexpr std::uint64_t kSize = 4096;

  Region* region = nullptr;
  std::uint64_t offset = 0;
  std::span<std::byte> place;
  std::vector<std::byte> bytes;  // only one, if all are alike
  Definedness::Part definedness;
  std::array<std::atomic<std::uint64_t>, kSize / 64> written{};  // a bit for each byte
  SavedPage* older = nullptr;
};

class Journal {
 public:
  explicit Journal(Memory& memory);
  Journal(const Journal&) = delete;
  Journal& operator=(const Journal&) = delete;
  ~Journal();

  // Before the bytes are written. Many threads may call this at once.
  void save(Region& region, const Access& access);

  // In place of `Region::free`, for a kernel's heap.
  void free(Region& region);

  // Memory becomes what it was, and the journal starts afresh.
  void undo();

  // While this lives, memory is as it was, and all of it counts as written. Whatever a launch does
  // to it then is undone at the end, if that launch uses `journal()`.
  class Flashback {
   public:
    explicit Flashback(Journal& past);
    Flashback(const Flashback&) = delete;
    Flashback& operator=(const Flashback&) = delete;
    ~Flashback();

    Journal& journal() { return *journal_; }

   private:
    Journal& past_;
    std::vector<std::pair<Region*, Definedness>> set_aside_;
    std::unique_ptr<Journal> journal_;
  };

 private:
  struct Freed {
    Region* place;
    Region other;  // what is not there now: the live region, or the freed one
  };

  SavedPage& page_of(Region& region, std::uint64_t index);
  void exchange(bool backwards);
  void close_tables();
  void clear();

  Memory& memory_;
  Slot first_new_ = 0;  // What a launch allocates itself needs no saving.
  std::uint64_t heap_in_use_ = 0;
  std::atomic<SavedPage*> newest_ = nullptr;
  std::vector<Freed> freed_;
  std::mutex mutex_;
  std::vector<std::pair<Region*, std::unique_ptr<support::Sparse<SavedPage*>>>> tables_;
};

}  // namespace clinic::sim
