// What one request of a warp's costs the memory that serves it. The rules are an H100's, as Nsight
// Compute counts them for the requests in requests.txt.
#pragma once

#include <array>
#include <cstdint>
#include <span>

#include "sim/events.hpp"

namespace clinic::check {

inline constexpr unsigned kSectorBytes = 32;
inline constexpr unsigned kCacheLineBytes = 128;

// The lines of the cache that a request to global memory touches, each with a bit for each sector.
class CacheLines {
 public:
  struct Line {
    std::uint64_t number;
    unsigned sectors;
  };

  explicit CacheLines(const sim::Access& access);

  [[nodiscard]] std::span<const Line> lines() const { return {lines_.data(), count_}; }
  [[nodiscard]] unsigned sectors() const;

 private:
  std::array<Line, sim::kWarpSize> lines_;
  std::size_t count_ = 0;
};

// A request's way through 32 banks of 4 bytes, which shared memory and the L1 cache both have.
struct Passes {
  unsigned made = 0;
  unsigned conflicts = 0;  // those of them that it would not need if no two lanes met in a bank
  unsigned ways = 1;       // the most words that one bank must serve to lanes that go together
  unsigned bytes = 0;      // different ones

  // The lanes on each address, under the first of them.
  std::array<std::uint8_t, sim::kWarpSize> sharers{};
};

Passes passes_of(const sim::Access& access);

inline unsigned sectors_of(const sim::Access& access) { return CacheLines(access).sectors(); }
inline unsigned bank_conflicts_of(const sim::Access& access) { return passes_of(access).conflicts; }

}  // namespace clinic::check
