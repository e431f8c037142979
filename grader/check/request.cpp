#include "check/request.hpp"

#include <algorithm>

namespace clinic::check {
namespace {

constexpr unsigned kBanks = 32;
constexpr unsigned kBankBytes = 4;

// Whether every lane has the address of the lane that differs from it in that bit, or is alone.
bool goes_in_pairs(const sim::Access& access, unsigned bit) {
  const sim::Row& offsets = *access.offsets;
  for (const unsigned lane : sim::Lanes(access.by.lanes)) {
    if (sim::has_lane(access.by.lanes, lane ^ bit) && offsets[lane] != offsets[lane ^ bit]) {
      return false;
    }
  }
  return true;
}

}  // namespace

CacheLines::CacheLines(const sim::Access& access) {
  std::uint64_t highest = 0;
  Line* line = nullptr;
  for (const unsigned lane : sim::Lanes(access.by.lanes)) {
    const std::uint64_t address = access.region->start + (*access.offsets)[lane];
    const std::uint64_t number = address / kCacheLineBytes;
    if (line == nullptr || line->number != number) {
      Line* const end = lines_.data() + count_;
      line = number > highest ? end : std::ranges::find(lines_.data(), end, number, &Line::number);
      if (line == end) lines_[count_++] = {number, 0};
      highest = std::max(highest, number);
    }
    line->sectors |= 1U << (address % kCacheLineBytes / kSectorBytes);
  }
}

unsigned CacheLines::sectors() const {
  unsigned sectors = 0;
  for (const Line& line : lines()) sectors += std::popcount(line.sectors);
  return sectors;
}

// A wide access is served for half or a quarter of the warp at a time. A load whose lanes go in
// pairs is served for twice as many.
Passes passes_of(const sim::Access& access) {
  const sim::Row& offsets = *access.offsets;
  const unsigned width = std::max(access.size, kBankBytes);
  const unsigned columns = kBanks * kBankBytes / width;
  const bool is_paired = width > kBankBytes && access.action == sim::Action::read &&
                         (goes_in_pairs(access, 1) || goes_in_pairs(access, 2));
  const unsigned together = is_paired ? 2 * columns : columns;
  const int shift = std::countr_zero(width);

  Passes passes;
  std::array<sim::Mask, kBanks> firsts{};  // by column: the first lane on each address
  for (unsigned start = 0; start < sim::kWarpSize; start += together) {
    std::array<sim::Mask, kBanks> served{};  // by column: the first lane on each word
    unsigned ways = 0;
    for (const unsigned lane : sim::Lanes(access.by.lanes & (sim::low_bits(together) << start))) {
      const auto first_alike = [&](sim::Mask& known, int ignored_bits) {
        for (const unsigned other : sim::Lanes(known)) {
          if ((offsets[other] ^ offsets[lane]) >> ignored_bits == 0) return other;
        }
        known |= sim::lane_bit(lane);
        return lane;
      };
      const std::uint64_t column = (offsets[lane] >> shift) & (columns - 1);
      first_alike(served[column], shift);
      ways = std::max<unsigned>(ways, std::popcount(served[column]));
      const unsigned first = first_alike(firsts[column], 0);
      ++passes.sharers[first];
      if (first == lane) passes.bytes += access.size;
    }
    passes.made += ways;
    passes.conflicts += ways == 0 ? 0 : ways - 1;
    passes.ways = std::max(passes.ways, ways);
  }
  return passes;
}

}  // namespace clinic::check
