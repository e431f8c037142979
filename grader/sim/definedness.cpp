#include "sim/definedness.hpp"

#include <algorithm>
#include <cstring>

namespace clinic::sim {

std::uint64_t Definedness::unwritten_at(std::uint64_t offset, unsigned size) const {
  std::uint64_t bits = ~std::uint64_t{0};
  if (written() != nullptr) std::memcpy(&bits, written() + offset, size);
  return ~bits;
}

void Definedness::set_unwritten(std::uint64_t offset, unsigned size, std::uint64_t bits) {
  bits = ~bits;
  if (written() != nullptr) std::memcpy(&written_[offset], &bits, size);
}

std::uint64_t Definedness::next_unwritten(std::uint64_t offset, std::uint64_t end) const {
  if (written() == nullptr) return end;
  while (offset + 8 <= end && unwritten_at(offset, 8) == 0) offset += 8;
  while (offset < end && written_[offset] == 0xff) ++offset;
  return std::min(offset, end);
}

void Definedness::cover(std::uint64_t size) {
  const std::uint64_t covered = written() == nullptr ? 0 : written_.size();
  if (covered >= size) return;
  support::Zeros<std::uint8_t> more(std::max(size, 2 * covered));  // A stack grows by and by.
  std::fill(std::copy_n(written(), covered, more.data()), more.data() + more.size(), 0xff);
  written_ = std::move(more);
}

void Definedness::start_unwritten(std::uint64_t size) {
  *this = {};
  written_ = support::Zeros<std::uint8_t>(size);
}

void Definedness::start_skipped(std::uint64_t size) {
  start_unwritten(size);
  has_skipped_ = true;
}

void Definedness::mark_written(std::uint64_t offset, std::uint64_t size) {
  if (written() != nullptr) std::fill_n(&written_[offset], size, 0xff);
}

void Definedness::forget(std::uint64_t offset, std::uint64_t size) {
  std::fill_n(written() + offset, size, 0);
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
  if (has_skipped_ || written() == nullptr) return;
  if (pages_.empty()) written_ = {};
  const std::uint64_t end = pages_.empty() ? 0 : written_.size();
  for (std::uint64_t at = 0; (at = next_unwritten(at, end)) < end; ++at) {
    if (stored_at(at) == nullptr) written_[at] = 0xff;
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

Definedness::Part Definedness::part(std::uint64_t offset, std::uint64_t size) const {
  if (written() == nullptr) return {};
  const std::uint8_t* first = written() + offset;
  Part part{{first, first + (std::memcmp(first, first + 1, size - 1) == 0 ? 1 : size)}};
  for (std::uint64_t at = offset; !pages_.empty() && at < offset + size; at += kWord) {
    if (const Stored* stored = stored_at(at)) part.stored.emplace_back(at, *stored);
  }
  return part;
}

void Definedness::put_back(std::uint64_t offset, std::uint64_t size, const Part& part) {
  if (written() == nullptr) return;
  forget(offset, size);
  if (part.written.size() == size) {
    std::ranges::copy(part.written, written() + offset);
  } else {
    std::fill_n(written() + offset, size, part.written.empty() ? 0xff : part.written[0]);
  }
  for (const auto& [at, stored] : part.stored) remember(at, 1, stored);
}

}  // namespace clinic::sim
