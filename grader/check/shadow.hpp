// What the race checker remembers of one region: for each word, a short list of earlier accesses.
#pragma once

#include <cstdint>
#include <limits>
#include <utility>
#include <vector>

#include "check/ordering.hpp"
#include "support/zeros.hpp"

namespace clinic::check {

struct Record {
  [[no_unique_address]] Stamp stamp;  // The next three fill its padding, for a record of 32 bytes.
  sim::Action action = sim::Action::read;
  sim::Scope scope = sim::Scope::device;
  std::uint8_t bytes = 0;  // one bit for each byte of the word
  sim::Line line;
  std::uint32_t value = 0;  // of a plain write, in its place in the word
  std::uint32_t next = 0;
};

class Shadow {
 public:
  static constexpr std::uint64_t kWord = 4;

  explicit Shadow(std::uint64_t bytes) : heads_((bytes + kWord - 1) / kWord) {}

  // Records are numbered on from where the last generation ended, so old lists need no visit.
  void clear() {
    first_ += records_.size();
    records_.clear();
    spare_ = 0;
    if (first_ < std::numeric_limits<std::uint32_t>::max() / 2) return;
    heads_ = support::Zeros<std::uint32_t>(heads_.size());
    first_ = 1;
  }

  // Newest first. A record that `visit` leaves with no lanes is dropped.
  template <class Visit>
  void for_each(std::uint64_t word, Visit visit) {
    for (std::uint32_t* link = &heads_[word]; *link >= first_;) {
      const std::uint32_t number = *link;
      Record& record = records_[number - first_];
      visit(record);
      if (record.stamp.lanes != 0) {
        link = &record.next;
      } else {
        *link = record.next;
        record.next = spare_;
        spare_ = number;
      }
    }
  }

  void add(std::uint64_t word, const Record& record) {
    if (spare_ == 0) {
      spare_ = first_ + records_.size();
      records_.emplace_back();
    }
    Record& place = records_[spare_ - first_];
    const std::uint32_t number = std::exchange(spare_, place.next);
    place = record;
    place.next = std::exchange(heads_[word], number);
  }

 private:
  support::Zeros<std::uint32_t> heads_;
  std::vector<Record> records_;
  std::uint32_t first_ = 1;  // the number of `records_[0]`
  std::uint32_t spare_ = 0;
};

}  // namespace clinic::check
