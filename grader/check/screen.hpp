// A quick proof that a region has no race, which spares the race checker its record of each word.
// It knows of no order but a thread's own and a block's barrier. Where that is not enough it throws
// a `Doubt`, and the launch must start again with a closer look at that region.
#pragma once

#include <array>
#include <atomic>
#include <map>
#include <memory>
#include <mutex>
#include <vector>

#include "sim/events.hpp"
#include "support/sparse.hpp"

namespace clinic::check {

// How closely a region is looked at.
struct Scrutiny {
  enum class Depth : std::uint8_t {
    // It is only read, or only used by atomics, or no place in it is written twice: in the whole
    // launch if it is global, and from one barrier to the next if it is shared.
    phases,
    // What is written is one thread's between two barriers, and one block's.
    owners,
    exact,  // It is left to the race checker.
  };
  Depth depth = Depth::phases;
  unsigned grain = 16;  // bytes that count as one place; no access is smaller
};

struct Doubt {
  sim::Address region = 0;
  Scrutiny needed;
};

// What a kernel's launches have shown its regions to need. It changes their speed, and never their
// findings. Safe to use from many threads at once.
class ScreenPlan {
 public:
  [[nodiscard]] Scrutiny of(sim::Address region) const;
  void heed(const Doubt& doubt);

 private:
  mutable std::mutex mutex_;
  std::map<sim::Address, Scrutiny> regions_;
};

// What the screens of one run share: the marks that all blocks leave on global memory.
class GlobalMarks {
 public:
  struct Marks {
    Marks(Scrutiny scrutiny, std::uint64_t bytes)
        : scrutiny(scrutiny), words(bytes / scrutiny.grain / 32 + 1) {}

    Scrutiny scrutiny;
    std::atomic<unsigned> uses = 0;
    support::Sparse<std::uint64_t> words;  // two bits for each of 32 places
  };

  explicit GlobalMarks(const ScreenPlan& plan) : plan_(plan) {}

  [[nodiscard]] Scrutiny scrutiny_for(const sim::Access& first) const;
  Marks& marks_for(const sim::Access& first);

 private:
  const ScreenPlan& plan_;
  std::mutex mutex_;
  std::map<const sim::Region*, Marks> regions_;
};

// For the blocks of one machine.
class Screen {
 public:
  explicit Screen(GlobalMarks& global) : global_(global) {}

  // False if the access is the race checker's.
  bool clears(const sim::Access& access);

  void block_started(sim::Resident resident);
  void barrier_passed(sim::Resident resident);
  void block_ended(sim::Resident resident);
  void launch_ended();

  // Of the regions of global memory that it has seen.
  [[nodiscard]] Scrutiny::Depth deepest_global() const { return deepest_global_; }

 private:
  // The last to use a place: the number of the interval between barriers, a `Mode` and a thread.
  using Tag = std::uint32_t;

  // What one block has done to 32 places.
  struct Page {
    std::uint64_t number = 0;
    std::uint64_t marks = 0;
    std::array<Tag, 32> tags{};
  };

  // One block's view of one region.
  struct Watch {
    const sim::Region* region = nullptr;
    Scrutiny scrutiny;
    GlobalMarks::Marks* global = nullptr;
    unsigned uses = 0;
    std::vector<std::uint64_t> written;  // of shared memory: a bit for each place
    std::vector<Page> pages;             // all of shared memory's, and those in use of global
    std::vector<std::uint32_t> table;    // a hash table of the latter, which counts from 1

    Page& page(std::uint64_t number);
    std::uint32_t& entry_for(std::uint64_t number);
    [[noreturn]] void doubt() const;
  };

  struct Seat {
    std::vector<Watch> watches;  // in the order of their regions' addresses
    std::array<Watch*, 16> recent{};
    Tag interval = 0;
  };

  Watch& watch_for(const sim::Access& access, Seat& seat);
  static void check_phases(const sim::Access& access, Watch& watch);
  static void check_owners(const sim::Access& access, Watch& watch, Tag interval);

  GlobalMarks& global_;
  std::vector<Seat> seats_;
  Scrutiny::Depth deepest_global_ = Scrutiny::Depth::phases;
};

}  // namespace clinic::check
