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
#include "support/zeros.hpp"

namespace clinic::sim {

struct Origin {
  enum class Kind : std::uint8_t {
    none,
    variable,     // a register that was never assigned
    memory,       // `where` is the address
    local,        // `where` is the function's index, times 2^32, plus the offset in its frame
    absent_lane,  // `where` is the lane that a shuffle asked for
    carried,      // over from an earlier launch; `where` is for whoever marked it so
    skipped,      // blocks that were not run may have written it, so it is unknown and no fault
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

  // A bit for each bit of memory, which is set if that is written; or null if all of it is.
  [[nodiscard]] std::uint8_t* written() const { return written_.data(); }

  // The unwritten bits of up to 8 bytes. They can be set only where they are covered.
  [[nodiscard]] std::uint64_t unwritten_at(std::uint64_t offset, unsigned size = 1) const;
  void set_unwritten(std::uint64_t offset, unsigned size, std::uint64_t bits);

  // The first byte from `offset` on that has an unwritten bit, or `end`.
  [[nodiscard]] std::uint64_t next_unwritten(std::uint64_t offset, std::uint64_t end) const;

  // Makes `written` cover `size` bytes. New ones count as written.
  void cover(std::uint64_t size);

  // All of so many bytes are unwritten. It takes no time or memory until they are used.
  void start_unwritten(std::uint64_t size);

  // For values that are unknown because blocks were not run. From then on, all that is unwritten
  // and has no stored origin counts as such a value.
  void start_skipped(std::uint64_t size);
  void store_skipped(std::uint64_t offset, std::uint64_t size) {
    forget(offset, size);
    has_skipped_ = true;
  }
  [[nodiscard]] bool has_skipped() const { return has_skipped_; }

  void mark_written(std::uint64_t offset, std::uint64_t size);

  // As if nothing had ever been stored there. The bytes must be covered.
  void forget(std::uint64_t offset, std::uint64_t size);

  // What nothing was ever stored to counts as written from now on.
  void excuse_unstored();

  void remember(std::uint64_t offset, std::uint64_t size, const Stored& stored);

  // For a byte that has unwritten bits: null if nothing was stored there at all.
  [[nodiscard]] const Stored* stored_at(std::uint64_t offset) const;

  // Of such a byte's value. `unstored` is for one that nothing can have been stored to.
  [[nodiscard]] Origin origin_at(std::uint64_t offset, const Origin& unstored) const {
    if (const Stored* stored = stored_at(offset)) return stored->origin;
    return has_skipped_ ? Origin{Origin::Kind::skipped} : unstored;
  }

  // Whether `remember` was called since this was last asked.
  bool take_news() { return std::exchange(has_news_, false); }

  // Each word that a thread stored an unwritten value to, whatever has been stored there since.
  void for_each_stored(const std::function<void(std::uint64_t offset, Stored& stored)>& visit);

  // Of some bytes that start at a multiple of 512.
  struct Part {
    std::vector<std::uint8_t> written;  // only one, if all are alike
    std::vector<std::pair<std::uint64_t, Stored>> stored;
  };
  [[nodiscard]] Part part(std::uint64_t offset, std::uint64_t size) const;
  void put_back(std::uint64_t offset, std::uint64_t size, const Part& part);

 private:
  static constexpr std::uint64_t kWord = 4;
  static constexpr std::uint64_t kPageWords = 128;
  using Page = std::array<Stored, kPageWords>;

  support::Zeros<std::uint8_t> written_;
  std::vector<std::unique_ptr<Page>> pages_;
  bool has_news_ = false;
  bool has_skipped_ = false;
};

}  // namespace clinic::sim
