#include "runtime/launch_observer.hpp"

#include "sim/runs.hpp"

namespace clinic::runtime {

std::unique_ptr<sim::Observer> LaunchObserver::twin() const {
  auto twin = std::make_unique<LaunchObserver>(buffers_);
  twin->is_twin_ = true;
  return twin;
}

void LaunchObserver::absorb(sim::Observer& twin) {
  auto& other = static_cast<LaunchObserver&>(twin);
  for (const auto& [start, theirs] : other.uses_) {
    const auto [entry, is_new] = uses_.try_emplace(start, theirs);
    if (is_new) continue;
    entry->second.read |= theirs.read;
    entry->second.written |= theirs.written;
    entry->second.bytes += theirs.bytes;
  }
  footprint_.add(std::move(other.footprint_));
}

void LaunchObserver::launch_started(const sim::Program& /*program*/, const sim::Memory& /*memory*/,
                                    const sim::Launch& /*launch*/) {
  uses_.clear();
  recent_ = {};
  footprint_ = {};
}

[[gnu::always_inline]] inline LaunchObserver::Use& LaunchObserver::use_of(
    const sim::Access& access) {
  const sim::Address start = access.region->start;
  auto*& recent = recent_[(sim::slot_of(start) + (start >> 16)) % recent_.size()];
  if (recent != nullptr && recent->first == start) return recent->second;
  const auto [entry, is_new] = uses_.try_emplace(start, Use{access.size});
  if (is_new) {
    const Buffer* buffer = buffers_.find(start);
    entry->second.is_hosts_too = buffer != nullptr && buffer->host_can_reach();
    entry->second.watched_at = buffers_.watched_address(start);
  }
  return (recent = &*entry)->second;
}

void LaunchObserver::accessed(const sim::Access& access) {
  if (access.region->space == sim::Region::Space::shared) return;
  Use& use = use_of(access);
  use.read |= access.reads;
  use.written |= writes(access.action);
  use.bytes +=
      std::uint64_t{access.size} *
      (access.by.lanes == sim::kAllLanes ? sim::kWarpSize : std::popcount(access.by.lanes));
  if (!use.watched_at) return;

  // An atomic of a block's scope is none to another kernel.
  const sim::Action plain = writes(access.action) ? sim::Action::write : sim::Action::read;
  const sim::Action action = access.scope == sim::Scope::block ? plain : access.action;
  for_each_run(access, [&](std::uint64_t first, std::uint64_t end, sim::Mask /*lanes*/) {
    footprint_.add(*use.watched_at + first, end - first, action, access.by.line);
  });
}

// A buffer that no parameter gives a type has elements of the size of its first access.
void LaunchObserver::launch_ended(const sim::Ending& /*ending*/) {
  if (is_twin_) return;
  for (const auto& [start, use] : uses_) {
    const Buffer* buffer = buffers_.find(start);
    if (buffer == nullptr || buffer->is_variable() || buffer->region->element_size != 0) continue;
    buffer->region->element_size = use.access_size;
  }
}

}  // namespace clinic::runtime
