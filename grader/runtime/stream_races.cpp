#include "runtime/stream_races.hpp"

#include <algorithm>
#include <cstddef>
#include <set>

namespace clinic::runtime {
namespace {

using Excuse = check::MissingWait::Excuse;

// Past this the oldest is dropped, so that a loop of tiny operations stays quick and small.
constexpr std::size_t kMostUsesOfPage = 256;

// The host's plain load or store cannot be told from an atomic one, so it is taken for what would
// be right: an atomic against a kernel that has atomics of the system's scope.
bool are_both_atomic(const StreamConflict::Side& earlier, const StreamConflict::Side& later) {
  if (!is_atomic(earlier.use.action)) return false;
  return later.operation->kind == Operation::Kind::host_access ? earlier.operation->has_system_scope
                                                               : is_atomic(later.use.action);
}

}  // namespace

struct StreamRaces::Search {
  std::map<std::uint64_t, StreamConflict> conflicts;  // by the earlier operation's number
  std::set<std::uint64_t> met_by_atomics;
};

std::optional<std::uint64_t> StreamRaces::digest_of(const Entry& entry) const {
  if (entry.operation->kind != Operation::Kind::launch || entry.use.action != sim::Action::write) {
    return std::nullopt;
  }
  const std::uint64_t first = entry.bytes.first();
  const std::byte* values = contents_(entry.use.page + first);
  if (values == nullptr) return std::nullopt;
  if (entry.bytes.is_whole())
    return std::hash<std::string_view>()({reinterpret_cast<const char*>(values), PageBytes::kSize});
  std::uint64_t digest = 0;
  for (std::uint64_t at = first; at < entry.bytes.end(); ++at) {
    if (entry.bytes.holds(at))
      digest = digest * 0x100000001b3 + std::to_integer<unsigned>(values[at - first]);
  }
  return digest;
}

void StreamRaces::compare(const Entry& earlier, const Entry& later, Search& search) const {
  const Operation& first = *earlier.operation;
  const Operation& second = *later.operation;
  if (!writes(earlier.use.action) && !writes(later.use.action)) return;
  const auto offset = earlier.bytes.first_shared_with(later.bytes);
  if (!offset || !may_overlap(first, second)) return;
  // cudaFree waits for the allocation that it undoes.
  if (first.kind == Operation::Kind::allocation && second.stream == kHost) return;
  if (are_both_atomic(earlier, later)) {
    search.met_by_atomics.insert(first.number);
    return;
  }
  StreamConflict conflict{earlier, later, earlier.use.page + *offset};
  if (order_.incidental_wait_for(first) != nullptr) {
    conflict.excuse = Excuse::incidental_wait;
  } else if (second.kind == Operation::Kind::host_access && first.has_system_scope) {
    conflict.excuse = Excuse::signal;
  } else if (earlier.digest && later.digest && earlier.digest == digest_of(earlier)) {
    conflict.excuse = Excuse::same_values;
  }
  StreamConflict& known = search.conflicts.try_emplace(first.number, conflict).first->second;
  if (known.excuse != Excuse::none && conflict.excuse == Excuse::none) known = conflict;
}

// Whatever races with a use also races with a like use that follows it, so only that one is kept.
void StreamRaces::keep(Entry entry) {
  std::vector<Entry>& entries = pages_[entry.use.page];
  for (Entry& old : entries) {
    if (old.operation->is_in(order_.finished())) {
      old.bytes = {};
    } else if (old.use.action == entry.use.action && old.bytes.first_shared_with(entry.bytes) &&
               !may_overlap(*old.operation, *entry.operation)) {
      old.bytes.remove(entry.bytes);
      if (!old.bytes.empty()) old.digest = digest_of(old);
    }
  }
  std::erase_if(entries, [](const Entry& old) { return old.bytes.empty(); });
  if (entries.size() == kMostUsesOfPage) entries.erase(entries.begin());
  if (sim::slot_of(entry.use.page) < sim::kSharedSlots) new_host_pages_.push_back(entry.use.page);
  entries.push_back(std::move(entry));
}

std::vector<StreamConflict> StreamRaces::add(const Issued& operation, Footprint footprint) {
  Search search;
  for (auto& [use, bytes] : footprint.uses()) {
    Entry entry{{operation, use}, std::move(bytes)};
    entry.digest = digest_of(entry);
    if (const auto page = pages_.find(use.page); page != pages_.end()) {
      for (const Entry& earlier : page->second) compare(earlier, entry, search);
    }
    if (operation->stream != kHost && operation->wait != HostWait::all) keep(std::move(entry));
  }
  std::vector<StreamConflict> conflicts;
  for (auto& [number, conflict] : search.conflicts) {
    const bool may_share_lock = operation->has_fence && conflict.earlier.operation->has_fence &&
                                search.met_by_atomics.contains(number);
    if (may_share_lock) conflict.excuse = Excuse::signal;
    conflicts.push_back(std::move(conflict));
  }
  return conflicts;
}

void StreamRaces::forget(sim::Address start, std::uint64_t size) {
  pages_.erase(pages_.lower_bound(start), pages_.lower_bound(start + size));
}

wire::Protection StreamRaces::protection_of(sim::Address start, std::uint64_t size) const {
  wire::Protection protection = wire::Protection::open;
  for (auto page = pages_.lower_bound(start); page != pages_.end() && page->first - start < size;
       ++page) {
    for (const Entry& entry : page->second) {
      if (entry.operation->is_in(order_.finished())) continue;
      if (writes(entry.use.action)) return wire::Protection::barred;
      protection = wire::Protection::read_only;
    }
  }
  return protection;
}

}  // namespace clinic::runtime
