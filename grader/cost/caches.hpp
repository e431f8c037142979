// What gets past L1 and L2, and where atomics queue.
#pragma once

#include <cstdint>
#include <utility>
#include <vector>

#include "check/request.hpp"

namespace clinic::cost {

// One block's share of L1. It keeps a line until so many others have come in since its last use.
class L1Cache {
 public:
  explicit L1Cache(double bytes)
      : lines_(static_cast<std::uint32_t>(bytes) / check::kCacheLineBytes) {}

  void start_block() { clock_ += lines_; }

  // The sectors that it lacks. What `is_lasting` is so small that earlier blocks have left it
  // there.
  unsigned read(const check::CacheLines::Line& line, bool is_lasting) {
    Entry& entry = entries_[line.number * 0x9e3779b97f4a7c15 >> (64 - kBits)];
    if (entry.number != line.number || (clock_ - entry.used >= lines_ && !is_lasting)) {
      entry = {line.number};
      ++clock_;
    }
    entry.used = clock_;
    return line.sectors & ~std::exchange(entry.sectors, entry.sectors | line.sectors);
  }

 private:
  static constexpr int kBits = 13;

  struct Entry {
    std::uint64_t number = 0;
    std::uint32_t used = 0;
    unsigned sectors = 0;
  };

  std::uint32_t lines_;
  std::uint32_t clock_ = 0;
  std::vector<Entry> entries_ = std::vector<Entry>(1 << kBits);
};

// The bytes of one array that get past L1, in the pieces that DRAM would move.
struct Traffic {
  double read = 0;
  double written = 0;
  double stored = 0;  // what lanes really store, which is less where they fill no sector

  // Sectors of requests whose lanes go all over the array, so that no neighbour fetches them.
  double lone_reads = 0;
  double lone_writes = 0;
};

struct ArrayUse {
  Traffic traffic;
  double extent = 0;  // from the first byte that is used to the last
};

struct DramBytes {
  double needed = 0;  // with nothing in L2 beforehand
  double moved = 0;   // when the launch is repeated
  double read = 0;    // of those
};

// L2 keeps what blocks share, so a byte moves once, unless its array is too large and read at
// random.
DramBytes dram_bytes_of(const ArrayUse& use, double footprint);
double footprint_of(const ArrayUse& use);

// The cycles for which atomics hold each place. It keeps the busiest places, and forgets the rest.
class AtomicQueues {
 public:
  // Whether the place had been used before.
  bool add(std::uint64_t place, double cycles, std::uint32_t block);

  // A place that several of the simulated blocks use is used by the others too.
  [[nodiscard]] double longest(double scale) const;

 private:
  struct Entry {
    std::uint64_t place = 0;
    double cycles = 0;
    std::uint32_t block = 0;
    bool has_several_blocks = false;
  };

  std::vector<Entry> entries_;
};

}  // namespace clinic::cost
