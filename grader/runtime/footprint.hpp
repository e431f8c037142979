// The very bytes that one operation reads and writes, so that interleaved work is told apart.
// Memory that the host shares goes by the host's address.
#pragma once

#include <compare>
#include <cstdint>
#include <map>
#include <optional>
#include <utility>
#include <vector>

#include "sim/address.hpp"
#include "sim/place.hpp"

namespace clinic::runtime {

// Some of the bytes of one page.
class PageBytes {
 public:
  static constexpr std::uint64_t kSize = 4096;

  void add(std::uint64_t first, std::uint64_t end);
  void add(const PageBytes& other);
  void remove(const PageBytes& other);

  [[nodiscard]] bool empty() const { return count_ == 0; }
  [[nodiscard]] bool is_whole() const { return count_ == kSize; }
  [[nodiscard]] bool holds(std::uint64_t offset) const {
    return (word(offset / 64) >> offset % 64 & 1) != 0;
  }

  // It holds nothing outside these.
  [[nodiscard]] std::uint64_t first() const { return first_; }
  [[nodiscard]] std::uint64_t end() const { return end_; }

  [[nodiscard]] std::optional<std::uint64_t> first_shared_with(const PageBytes& other) const;

 private:
  static constexpr std::uint64_t kAll = ~std::uint64_t{0};

  [[nodiscard]] std::uint64_t word(std::uint64_t index) const {
    return is_whole() ? kAll : index < words_.size() ? words_[index] : 0;
  }

  std::uint64_t count_ = 0;
  std::uint64_t first_ = kSize;
  std::uint64_t end_ = 0;
  std::vector<std::uint64_t> words_;  // a bit for each byte, unless it is whole
};

class Footprint {
 public:
  struct Use {
    sim::Address page = 0;
    sim::Action action = sim::Action::read;
    std::uint32_t file = 0;  // These two are a kernel's `sim::Line`.
    std::uint32_t line = 0;

    // NOLINTNEXTLINE(modernize-use-nullptr): the 0 is in the compiler's own comparison.
    auto operator<=>(const Use&) const = default;
  };

  Footprint() = default;
  Footprint(Footprint&&) = default;
  Footprint& operator=(Footprint&&) = default;

  [[gnu::always_inline]] void add(sim::Address start, std::uint64_t size, sim::Action action,
                                  sim::Line line = {}) {
    const std::uint64_t offset = start % PageBytes::kSize;
    const Use use{start - offset, action, line.file, line.number};
    const Entry* entry = recent_[place_of(use)];
    if (entry == nullptr || entry->first != use || !entry->second.is_whole() ||
        offset + size > PageBytes::kSize) {
      add_to_pages(use, offset, size);
    }
  }
  void add(const Footprint& other);
  void add(Footprint&& other);

  [[nodiscard]] bool has_atomic_in(sim::Address start, std::uint64_t size) const;

  // The start and size of each run of bytes that it writes there.
  [[nodiscard]] std::vector<std::pair<sim::Address, std::uint64_t>> written_in(
      sim::Address start, std::uint64_t size) const;

  [[nodiscard]] std::map<Use, PageBytes>& uses() { return uses_; }

 private:
  using Entry = std::pair<const Use, PageBytes>;

  [[nodiscard]] std::size_t place_of(const Use& use) const {
    return (use.page / PageBytes::kSize + 0x9e3779b1 * (sim::slot_of(use.page) + 61 * use.line)) &
           (recent_.size() - 1);
  }
  void add_to_pages(Use use, std::uint64_t offset, std::uint64_t size);

  std::map<Use, PageBytes> uses_;

  // By a hash of the use. A kernel's loop comes back to the same ones millions of times.
  std::vector<Entry*> recent_ = std::vector<Entry*>(16);
};

}  // namespace clinic::runtime
