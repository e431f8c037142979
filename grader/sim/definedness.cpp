#include "sim/definedness.hpp"

#include <algorithm>

namespace clinic::sim {

void Definedness::cover(std::uint64_t size) {
  if (bits_.size() < size) bits_.resize(size);
}

void Definedness::forget(std::uint64_t offset, std::uint64_t size) {
  std::fill_n(bits_.data() + offset, size, 0xff);
  const std::uint64_t end =
      std::min((offset + size + kWord - 1) / kWord, pages_.size() * kPageWords);
  for (std::uint64_t word = offset / kWord; word < end;) {
    const std::uint64_t page_end = std::min(end, (word / kPageWords + 1) * kPageWords);
    if (Page* page = pages_[word / kPageWords].get()) {
      for (; word < page_end; ++word) (*page)[word % kPageWords].origin.kind = Origin::Kind::none;
    }
    word = page_end;
  }
}

void Definedness::excuse_unstored() {
  if (pages_.empty()) bits_ = std::vector<std::uint8_t>();
  for (std::uint64_t offset = 0; offset < bits_.size(); ++offset) {
    if (bits_[offset] != 0 && stored_at(offset) == nullptr) bits_[offset] = 0;
  }
}

void Definedness::remember(std::uint64_t offset, std::uint64_t size, const Stored& stored) {
  has_news_ = true;
  for (std::uint64_t word = offset / kWord; word * kWord < offset + size; ++word) {
    const std::uint64_t index = word / kPageWords;
    if (index >= pages_.size()) pages_.resize(index + 1);
    if (!pages_[index]) pages_[index] = std::make_unique<Page>();
    (*pages_[index])[word % kPageWords] = stored;
  }
}

const Definedness::Stored* Definedness::stored_at(std::uint64_t offset) const {
  const std::uint64_t index = offset / kWord / kPageWords;
  if (index >= pages_.size() || !pages_[index]) return nullptr;
  const Stored& stored = (*pages_[index])[offset / kWord % kPageWords];
  return stored.origin.kind == Origin::Kind::none ? nullptr : &stored;
}

void Definedness::for_each_stored(const std::function<void(std::uint64_t, Stored&)>& visit) {
  for (std::uint64_t index = 0; index < pages_.size(); ++index) {
    for (std::uint64_t word = 0; pages_[index] && word < kPageWords; ++word) {
      Stored& stored = (*pages_[index])[word];
      if (stored.origin.kind != Origin::Kind::none) {
        visit((index * kPageWords + word) * kWord, stored);
      }
    }
  }
}

}  // namespace clinic::sim
