#include "check/view.hpp"

#include <algorithm>
#include <iterator>

namespace clinic::check {

View::View(Entry entry) : View(std::vector{entry}) {}

View::View(std::vector<Entry> entries)
    : entries_(std::make_shared<const std::vector<Entry>>(std::move(entries))) {}

View::Entry View::find(std::uint32_t channel) const {
  if (empty()) return {};
  const auto found = std::ranges::lower_bound(*entries_, channel, {}, &Entry::channel);
  return found != entries_->end() && found->channel == channel ? *found : Entry{};
}

View View::joined(const View& other) const {
  if (empty()) return other;
  if (other.empty() || entries_ == other.entries_) return *this;
  std::vector<Entry> both;
  both.reserve(entries_->size() + other.entries_->size());
  std::ranges::merge(*entries_, *other.entries_, std::back_inserter(both), {}, &Entry::channel,
                     &Entry::channel);
  std::size_t kept = 0;
  for (const Entry& entry : both) {
    if (kept == 0 || both[kept - 1].channel != entry.channel) both[kept++] = entry;
    Entry& last = both[kept - 1];
    last = {entry.channel, std::max(last.seen, entry.seen), std::max(last.fenced, entry.fenced)};
  }
  both.resize(kept);
  if (both.size() > kMostChannels) {
    std::ranges::sort(both, std::ranges::greater(), &Entry::seen);
    both.resize(kMostChannels * 3 / 4);
    std::ranges::sort(both, {}, &Entry::channel);
  }
  return View(std::move(both));
}

View View::with_fence(bool fenced) const {
  if (empty()) return {};
  std::vector<Entry> entries = *entries_;
  for (Entry& entry : entries) entry.fenced = fenced ? entry.seen : 0;
  return View(std::move(entries));
}

}  // namespace clinic::check
