#include "check/view.hpp"

#include <algorithm>

namespace clinic::check {

View::View(std::vector<Entry> entries)
    : entries_(std::make_shared<const std::vector<Entry>>(std::move(entries))) {}

std::span<const View::Entry> View::entries() const {
  return entries_ ? std::span(*entries_) : std::span(&only_, 1);
}

View::Entry View::find(std::uint32_t channel) const {
  const auto found = std::ranges::lower_bound(entries(), channel, {}, &Entry::channel);
  return found != entries().end() && found->channel == channel ? *found : Entry{};
}

View View::joined(const View& other) const {
  const auto later = [](const Entry& a, const Entry& b) {
    return Entry{a.channel,
                 std::min(a.first, b.first),
                 std::max(a.seen, b.seen),
                 {std::max(a.fenced[0], b.fenced[0]), std::max(a.fenced[1], b.fenced[1])}};
  };
  if (empty()) return other;
  if (other.empty() || (entries_ && entries_ == other.entries_)) return *this;
  if (!entries_ && !other.entries_ && only_.channel == other.only_.channel) {
    return View(later(only_, other.only_));
  }
  std::vector<Entry> both(entries().size() + other.entries().size());
  std::ranges::merge(entries(), other.entries(), both.begin(), {}, &Entry::channel,
                     &Entry::channel);
  std::size_t kept = 0;
  for (const Entry& entry : both) {
    if (kept == 0 || both[kept - 1].channel != entry.channel) both[kept++] = entry;
    both[kept - 1] = later(both[kept - 1], entry);
  }
  both.resize(kept);
  if (both.size() > kMostChannels) {
    std::ranges::sort(both, std::ranges::greater(), &Entry::seen);
    both.resize(kMostChannels * 3 / 4);
    std::ranges::sort(both, {}, &Entry::channel);
  }
  return View(std::move(both));
}

View View::with_fence(std::optional<sim::Scope> scope) const {
  const auto fenced = [scope](Entry entry) {
    const std::uint32_t across = scope == sim::Scope::device ? entry.seen : entry.fenced[1];
    entry.fenced = scope ? std::array{entry.seen, across} : std::array<std::uint32_t, 2>{};
    return entry;
  };
  if (!entries_) return View(fenced(only_));
  std::vector<Entry> entries = *entries_;
  std::ranges::transform(entries, entries.begin(), fenced);
  return View(std::move(entries));
}

}  // namespace clinic::check
