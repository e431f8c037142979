#include "runtime/footprint.hpp"

#include <algorithm>
#include <bit>

#include "sim/runs.hpp"

namespace clinic::runtime {

void PageBytes::add(std::uint64_t first, std::uint64_t end) {
  first_ = std::min(first_, first);
  end_ = std::max(end_, end);
  if (end - first == kSize) count_ = kSize;
  // Each tiny buffer of a kernel's heap has a page of its own.
  if (!is_whole() && end > 64 * words_.size()) words_.resize(end <= 64 ? 1 : kSize / 64);
  sim::for_each_word<64>(first, is_whole() ? first : end,
                         [&](std::uint64_t at, std::uint64_t bits) {
                           count_ += std::popcount(bits & ~words_[at]);
                           words_[at] |= bits;
                         });
  if (is_whole()) words_ = std::vector<std::uint64_t>();
}

void PageBytes::add(const PageBytes& other) {
  if (other.is_whole()) add(0, kSize);
  if (is_whole()) return;
  first_ = std::min(first_, other.first_);
  end_ = std::max(end_, other.end_);
  words_.resize(std::max(words_.size(), other.words_.size()));
  for (std::uint64_t i = 0; i < words_.size(); ++i) {
    count_ += std::popcount(other.word(i) & ~words_[i]);
    words_[i] |= other.word(i);
  }
}

void PageBytes::remove(const PageBytes& other) {
  if (other.is_whole()) {
    *this = {};
    return;
  }
  if (is_whole()) words_.assign(kSize / 64, kAll);
  for (std::uint64_t i = 0; i < words_.size(); ++i) {
    count_ -= std::popcount(words_[i] & other.word(i));
    words_[i] &= ~other.word(i);
  }
}

std::optional<std::uint64_t> PageBytes::first_shared_with(const PageBytes& other) const {
  for (std::uint64_t i = std::max(first_, other.first_) / 64; 64 * i < std::min(end_, other.end_);
       ++i) {
    if (const std::uint64_t both = word(i) & other.word(i)) return 64 * i + std::countr_zero(both);
  }
  return std::nullopt;
}

void Footprint::add_to_pages(Use use, std::uint64_t offset, std::uint64_t size) {
  if (recent_.size() < 2 * uses_.size()) recent_.assign(4 * recent_.size(), nullptr);
  for (; size != 0; use.page += PageBytes::kSize, offset = 0) {
    const std::uint64_t count = std::min(size, PageBytes::kSize - offset);
    Entry*& recent = recent_[place_of(use)];
    if (recent == nullptr || recent->first != use) recent = &*uses_.try_emplace(use).first;
    if (!recent->second.is_whole()) recent->second.add(offset, offset + count);
    size -= count;
  }
}

void Footprint::add(const Footprint& other) {
  for (const auto& [use, bytes] : other.uses_)
    uses_.try_emplace(uses_.end(), use)->second.add(bytes);
}

void Footprint::add(Footprint&& other) {
  uses_.merge(other.uses_);
  add(std::as_const(other));
}

bool Footprint::has_atomic_in(sim::Address start, std::uint64_t size) const {
  return std::any_of(uses_.lower_bound({start - start % PageBytes::kSize}),
                     uses_.lower_bound({start + size}),
                     [](const Entry& entry) { return is_atomic(entry.first.action); });
}

std::vector<std::pair<sim::Address, std::uint64_t>> Footprint::written_in(
    sim::Address start, std::uint64_t size) const {
  std::vector<std::pair<sim::Address, std::uint64_t>> runs;
  for (auto next = uses_.lower_bound({start - start % PageBytes::kSize});
       next != uses_.end() && next->first.page < start + size; ++next) {
    const auto& [use, bytes] = *next;
    for (std::uint64_t offset = bytes.first(); writes(use.action) && offset < bytes.end();
         ++offset) {
      const sim::Address at = use.page + offset;
      if (!bytes.holds(offset) || at - start >= size) continue;
      if (runs.empty() || runs.back().first + runs.back().second != at) runs.emplace_back(at, 0);
      ++runs.back().second;
    }
  }
  return runs;
}

}  // namespace clinic::runtime
