#include "sim/journal.hpp"

#include <algorithm>
#include <cstring>
#include <utility>

#include "sim/runs.hpp"

namespace clinic::sim {
namespace {

std::vector<std::byte> contents_of(std::span<const std::byte> place) {
  const bool are_alike = std::memcmp(place.data(), place.data() + 1, place.size() - 1) == 0;
  return {place.begin(), are_alike ? place.begin() + 1 : place.end()};
}

void put_back(const SavedPage& page, const std::vector<std::byte>& bytes) {
  for (std::uint64_t first = 0; first < page.place.size(); first += 64) {
    for (std::uint64_t rest = page.written[first / 64]; rest != 0;) {
      const unsigned skipped = std::countr_zero(rest);
      const unsigned count = std::countr_one(rest >> skipped);
      std::byte* to = &page.place[first + skipped];
      bytes.size() == 1 ? std::fill_n(to, count, bytes[0])
                        : std::copy_n(&bytes[first + skipped], count, to);
      rest &= ~low_bits(skipped + count);
    }
  }
}

}  // namespace

Journal::Journal(Memory& memory) : memory_(memory) { clear(); }
Journal::~Journal() { clear(); }

void Journal::close_tables() {
  for (const auto& [region, table] : tables_) region->saved_pages = nullptr;
  tables_.clear();
}

void Journal::clear() {
  close_tables();
  for (SavedPage* page = newest_.exchange(nullptr); page != nullptr;)
    delete std::exchange(page, page->older);
  freed_.clear();
  first_new_ = memory_.next_slot();
  heap_in_use_ = memory_.heap_in_use();
}

// No thread writes to a page until some copy of it is in the table, so the first copy is whole.
SavedPage& Journal::page_of(Region& region, std::uint64_t index) {
  const std::atomic_ref table(region.saved_pages);
  if (table.load(std::memory_order_acquire) == nullptr) [[unlikely]] {
    const std::lock_guard lock(mutex_);
    if (table.load() == nullptr) {
      auto made = std::make_unique<support::Sparse<SavedPage*>>(region.size / SavedPage::kSize + 1);
      table = tables_.emplace_back(&region, std::move(made)).second.get();
    }
  }
  std::atomic<SavedPage*>& entry = (*table.load(std::memory_order_acquire))[index];
  SavedPage* known = entry.load(std::memory_order_acquire);
  if (known != nullptr) return *known;

  auto page = std::make_unique<SavedPage>();
  page->region = &region;
  page->offset = index * SavedPage::kSize;
  page->place = {region.data + page->offset,
                 std::min(SavedPage::kSize, region.size - page->offset)};
  page->bytes = contents_of(page->place);
  page->definedness = region.definedness.part(page->offset, page->place.size());
  if (!entry.compare_exchange_strong(known, page.get())) return *known;
  page->older = newest_.exchange(page.get());
  return *page.release();
}

void Journal::save(Region& region, const Access& access) {
  if (region.on_heap && slot_of(region.start) >= first_new_) return;
  SavedPage* page = nullptr;
  for_each_run(access, [&](std::uint64_t first, std::uint64_t end, Mask /*lanes*/) {
    for_each_word<64>(first, end, [&](std::uint64_t word, std::uint64_t bits) {
      if (page == nullptr || 64 * word - page->offset >= SavedPage::kSize)
        page = &page_of(region, 64 * word / SavedPage::kSize);
      std::atomic<std::uint64_t>& written = page->written[word % page->written.size()];
      if (bits == low_bits(64)) {
        written.store(bits, std::memory_order_relaxed);
      } else if ((bits & ~written.load(std::memory_order_relaxed)) != 0) {
        written.fetch_or(bits, std::memory_order_relaxed);
      }
    });
  });
}

void Journal::free(Region& region) {
  if (slot_of(region.start) >= first_new_) return region.free();
  Region gone{.name = region.name, .on_heap = true, .freed = true, .start = region.start};
  freed_.push_back({&region, std::exchange(region, std::move(gone))});
  freed_.back().other.saved_pages = nullptr;
}

// The newest page comes first, since a managed variable is two regions of the same bytes.
void Journal::undo() {
  for (auto& [place, other] : freed_) std::swap(*place, other);
  for (const SavedPage* page = newest_; page != nullptr; page = page->older) {
    put_back(*page, page->bytes);
    page->region->definedness.put_back(page->offset, page->place.size(), page->definedness);
  }
  memory_.remove_from(first_new_);
  memory_.heap_in_use() = heap_in_use_;
  clear();
}

void Journal::exchange(bool backwards) {
  std::vector<SavedPage*> pages;
  for (SavedPage* page = newest_; page != nullptr; page = page->older) pages.push_back(page);
  if (!backwards) std::ranges::reverse(pages);
  for (SavedPage* page : pages)
    put_back(*page, std::exchange(page->bytes, contents_of(page->place)));
  for (auto& [place, other] : freed_) std::swap(*place, other);
  std::swap(heap_in_use_, memory_.heap_in_use());
}

Journal::Flashback::Flashback(Journal& past) : past_(past) {
  past.close_tables();
  past.exchange(true);
  past.memory_.for_each([this](Region& region) {
    if (region.definedness.written() != nullptr)
      set_aside_.emplace_back(&region, std::exchange(region.definedness, {}));
  });
  journal_ = std::make_unique<Journal>(past.memory_);
}

Journal::Flashback::~Flashback() {
  journal_->undo();
  past_.memory_.for_each([](Region& region) { region.definedness = {}; });
  for (auto& [region, definedness] : set_aside_) region->definedness = std::move(definedness);
  past_.exchange(false);
}

}  // namespace clinic::sim
