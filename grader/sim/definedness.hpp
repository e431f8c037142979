// Which bits nothing has written, and where they came from. They are followed through registers and
// memory, and are a fault only where they are used.
#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <memory>
#include <utility>
#include <vector>

#include "sim/address.hpp"
#include "sim/place.hpp"

namespace clinic::sim {

struct Origin {
  enum class Kind : std::uint8_t {
    none,
    variable,     // a register that was never assigned
    memory,       // `where` is the address
    local,        // `where` is the function's index, times 2^32, plus the offset in its frame
    absent_lane,  // `where` is the lane that a shuffle asked for
    carried,      // over from an earlier launch; `where` is for whoever marked it so
  };
  Kind kind = Kind::none;
  Line line;  // that first read it
  Thread thread;
  std::uint64_t where = 0;
};

// Of one value in one lane.
struct Unwritten {
  std::uint64_t bits = 0;
  Origin origin;
};

// Of a stretch of memory. It costs nothing until some of it is unwritten.
class Definedness {
 public:
  // An unwritten value that a thread stored.
  struct Stored {
    Origin origin;
    Line line;
  };

  // One byte of flags for each byte of memory, or null if all of it is written.
  [[nodiscard]] std::uint8_t* bits() { return bits_.empty() ? nullptr : bits_.data(); }
  [[nodiscard]] const std::uint8_t* bits() const { return bits_.empty() ? nullptr : bits_.data(); }

  // Makes `bits` cover `size` bytes. New ones count as written.
  void cover(std::uint64_t size);

  // As if nothing had ever been stored there. The bytes must be covered.
  void forget(std::uint64_t offset, std::uint64_t size);

  // What nothing was ever stored to counts as written from now on.
  void excuse_unstored();

  void remember(std::uint64_t offset, std::uint64_t size, const Stored& stored);

  // For a byte that has unwritten bits: null if nothing was stored there at all.
  [[nodiscard]] const Stored* stored_at(std::uint64_t offset) const;

  // Whether `remember` was called since this was last asked.
  bool take_news() { return std::exchange(has_news_, false); }

  // Each word that a thread stored an unwritten value to, whatever has been stored there since.
  void for_each_stored(const std::function<void(std::uint64_t offset, Stored& stored)>& visit);

 private:
  static constexpr std::uint64_t kWord = 4;
  static constexpr std::uint64_t kPageWords = 128;
  using Page = std::array<Stored, kPageWords>;

  std::vector<std::uint8_t> bits_;
  std::vector<std::unique_ptr<Page>> pages_;
  bool has_news_ = false;
};

}  // namespace clinic::sim
