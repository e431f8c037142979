#include "check/ordering.hpp"

#include <algorithm>
#include <cstring>
#include <span>
#include <utility>

#include "sim/program.hpp"

namespace clinic::check {

using sim::kWarpSize;
using sim::lane_bit;
using sim::Lanes;
using sim::Mask;

namespace {

// The entries of a history from a time on.
template <class T>
std::span<const T> since(const std::vector<T>& entries, std::uint32_t time) {
  const auto time_of = [](const T& entry) { return entry.moment.stamp.time; };
  return {std::ranges::lower_bound(entries, time, {}, time_of), entries.end()};
}

}  // namespace

void Ordering::block_started(sim::Resident resident) {
  if (blocks_.size() <= resident.seat) blocks_.resize(resident.seat + 1);
  BlockClock& block = blocks_[resident.seat];
  block.warps.resize((block_threads_ + kWarpSize - 1) / kWarpSize);
  block.thread_views.clear();
  block.view = {};
  block.gates.clear();
  barrier_passed(resident);
}

void Ordering::barrier_passed(sim::Resident resident) {
  BlockClock& block = blocks_[resident.seat];
  block.barrier_time = ++block.now;
  block.learnt.clear();
  block.copy_waits.clear();
  for (const View& view : block.thread_views) block.view = block.view.joined(view);
  block.thread_views.clear();
}

void Ordering::warp_synced(const sim::Actors& by) {
  BlockClock& block = blocks_[by.resident.seat];
  WarpClock& warp = block.warps[by.warp];
  ++block.now;
  if (by.lanes == sim::low_bits(std::min(kWarpSize, block_threads_ - by.warp * kWarpSize))) {
    if (warp.partial) warp = {};
    warp.time = block.now;
  } else {
    LaneTimes times{};
    const LaneTimes* last = nullptr;
    for (const unsigned lane : Lanes(by.lanes)) {
      const LaneTimes* known = warp.lanes[lane].get();
      if (known == nullptr || std::exchange(last, known) == known) continue;
      for (unsigned i = 0; i < kWarpSize; ++i) times[i] = std::max(times[i], (*known)[i]);
    }
    for (const unsigned lane : Lanes(by.lanes)) times[lane] = block.now;
    const auto shared = std::make_shared<const LaneTimes>(times);
    for (const unsigned lane : Lanes(by.lanes)) warp.lanes[lane] = shared;
    warp.partial = true;
  }
  if (!block.learnt.empty()) share_lessons(by);
  if (block.thread_views.empty()) return;
  View all;
  for (const unsigned lane : Lanes(by.lanes)) all = all.joined(view_of(by, lane));
  for (const unsigned lane : Lanes(by.lanes)) set_view(by, lane, all);
}

void Ordering::fenced(const sim::Actors& by, sim::Scope scope) {
  BlockClock& block = blocks_[by.resident.seat];
  auto& fences = histories_[by.resident.block].fences;
  if (!block.warps[by.warp].partial && block.thread_views.empty() && block.learnt.empty()) {
    fences.push_back({moment(by, by.lanes), scope, block.view});
  } else {
    for (const unsigned lane : Lanes(by.lanes)) {
      fences.push_back({moment(by, lane_bit(lane)), scope, view_of(by, lane)});
    }
  }
  ++block.now;
  for (const unsigned lane : Lanes(by.lanes)) {
    if (!view_of(by, lane).empty()) set_view(by, lane, view_of(by, lane).with_fence(scope));
  }
}

// Cooperative groups make their barriers of atomics. One who is slow to see such a barrier open may
// find others already at the next, and must not learn by that luck what they did in between.
void Ordering::note_opening(const sim::Access& access, unsigned lane, Channel& channel) const {
  const bool is_grids = access.region->start == grid_workspace_;
  if (access.size != sizeof channel.word || (!is_grids && !sim::is_toolkits(*access.region)))
    return;
  const std::uint32_t before = channel.word;
  std::memcpy(&channel.word, access.region->data + (*access.offsets)[lane], sizeof channel.word);
  // The grid's flips its top bit, and a tile's clears the bits of its warps.
  if (is_grids && (before ^ channel.word) >> 31 != 0) channel.opened[0] = channel.view;
  if (is_grids) return;
  channel.opened.erase(access.by.warp);
  for (const unsigned warp : Lanes(before & ~channel.word & ~lane_bit(access.by.warp)))
    channel.opened[warp] = channel.view;
}

void Ordering::hear(const sim::Access& access, unsigned lane, Channel& channel) {
  decltype(channel.opened)::node_type opened;
  if (sim::is_toolkits(*access.region) && access.stored == 0)
    opened = channel.opened.extract(access.by.warp);
  const View& told = opened                                    ? opened.mapped()
                     : access.region->start == grid_workspace_ ? channel.opened[0]
                                                               : channel.view;
  const View& view = view_of(access.by, lane);
  const View::Entry known = view.find(channel.id);
  const View::Entry heard = told.find(channel.id);
  if ((access.acquires ? known.fenced_at(access.scope) : known.seen) >= heard.seen) return;
  const auto scope = access.acquires ? std::optional(access.scope) : std::nullopt;
  set_view(access.by, lane, view.joined(told.with_fence(scope)));
}

void Ordering::atomic(const sim::Access& access) {
  const sim::Actors& by = access.by;
  if (access.releases) histories_.try_emplace(by.resident.block);
  if (histories_.empty()) return;
  const auto history = histories_.find(by.resident.block);
  const bool has_fenced = history != histories_.end();
  const bool in_shared = access.region->space == sim::Region::Space::shared;
  auto found = channels_.end();
  std::optional<sim::Address> last;  // Lanes that wait for a lock all have its address.
  for (const unsigned lane : Lanes(by.lanes)) {
    const sim::Address address = access.region->start + (*access.offsets)[lane];
    const std::pair key{address, in_shared ? by.resident.block : 0};
    if (std::exchange(last, address) != address) found = channels_.find(key);
    if (found != channels_.end() && access.reads) hear(access, lane, found->second);
    if (!sim::has_lane(access.stored, lane)) continue;
    // A store that reads nothing passes on nothing of what was published there before.
    if (found != channels_.end() && !access.reads) found->second.view = {};

    const View& view = view_of(by, lane);
    if (!has_fenced && view.empty()) continue;
    if (found == channels_.end()) {
      found = channels_.emplace(key, Channel{static_cast<std::uint32_t>(channels_.size())}).first;
    }
    Channel& channel = found->second;
    const std::uint32_t number = ++publications_;
    channel.view = channel.view.joined(view).joined(View({channel.id, number, number}));
    note_opening(access, lane, channel);
    if (!has_fenced) continue;
    const Moment now = moment(by, lane_bit(lane));
    if (access.releases) history->second.fences.push_back({now, access.scope, view, address});
    history->second.publications.push_back({now, address, channel.id, number});
    ++blocks_[by.resident.seat].now;
  }
}

Ordering::Answer Ordering::compare(const Stamp& earlier, const sim::Actors& later) const {
  if (earlier.is_copy()) return compare_copy(earlier, later);
  const BlockClock& block = blocks_[later.resident.seat];
  const WarpClock& warp = block.warps[later.warp];
  const bool same_block = earlier.block == later.resident.block;
  const bool same_warp = same_block && earlier.warp == later.warp;
  Answer answer;
  if (same_block && earlier.time < block.barrier_time) return answer;
  if (same_warp && earlier.time < warp.time) return answer;
  for (const unsigned second : Lanes(later.lanes)) {
    const LaneTimes* times = same_warp ? warp.lanes[second].get() : nullptr;
    const View& view = view_of(later, second);
    const Learnt& learnt = learnt_by(later, second);
    for (const unsigned first : Lanes(earlier.lanes)) {
      if (same_warp && first == second) continue;
      if (times != nullptr && earlier.time < (*times)[first]) continue;
      if (same_block && teaches(learnt, earlier, first)) continue;
      const Order order =
          view.empty() ? Order::none
                       : published({earlier.block, earlier.time, lane_bit(first), earlier.warp},
                                   view, same_block ? sim::Scope::block : sim::Scope::device);
      if (order == Order::none) return {.unordered = LanePair{first, second}};
      if (order == Order::unfenced) answer.unfenced = {first, second};
    }
  }
  return answer;
}

// A fence of the needed scope must follow the access in its own block, and an atomic that the view
// has heard of must follow the fence.
Ordering::Order Ordering::published(const Stamp& earlier, const View& view,
                                    sim::Scope needed) const {
  const auto history = histories_.find(earlier.block);
  if (history == histories_.end()) return Order::none;
  for (const Fence& fence : since(history->second.fences, earlier.is_copy() ? 0 : earlier.time)) {
    if (fence.scope < needed) continue;
    Stamp fenced = fence.moment.stamp;
    fenced.lanes = fence.moment.lanes_after(earlier);
    if (fenced.lanes == 0 && needed == sim::Scope::device && !fence.view.empty() &&
        published(earlier, fence.view, sim::Scope::block) != Order::none) {
      fenced.lanes = fence.moment.stamp.lanes;
    }
    if (fenced.lanes == 0) continue;
    for (const Publication& publication : since(history->second.publications, fenced.time)) {
      if (fence.only_for != 0 && fence.only_for != publication.address) continue;
      const View::Entry heard = view.find(publication.channel);
      if (heard.first <= publication.number && publication.number <= heard.seen &&
          publication.moment.lanes_after(fenced) != 0) {
        return heard.fenced_at(needed) >= publication.number ? Order::full : Order::unfenced;
      }
    }
  }
  return Order::none;
}

Mask Ordering::Moment::lanes_after(const Stamp& earlier) const {
  if (earlier.time < barrier_time) return stamp.lanes;
  for (const unsigned lane : Lanes(learnt ? earlier.lanes : 0)) {
    if (teaches(learnt, earlier, lane)) return stamp.lanes;
  }
  if (earlier.warp != stamp.warp) return 0;
  if (earlier.time < warp_time) return stamp.lanes;
  for (const unsigned lane : Lanes(lane_times ? earlier.lanes : 0)) {
    if (earlier.time < (*lane_times)[lane]) return stamp.lanes;
  }
  return earlier.time <= stamp.time ? stamp.lanes & earlier.lanes : 0;
}

Ordering::Moment Ordering::moment(const sim::Actors& by, Mask lanes) const {
  const BlockClock& block = blocks_[by.resident.seat];
  const WarpClock& warp = block.warps[by.warp];
  return {{by.resident.block, block.now, lanes, static_cast<std::uint8_t>(by.warp)},
          block.barrier_time,
          warp.time,
          warp.lanes[sim::first_lane(lanes)],
          learnt_by(by, sim::first_lane(lanes))};
}

const View& Ordering::view_of(const sim::Actors& by, unsigned lane) const {
  const BlockClock& block = blocks_[by.resident.seat];
  if (block.thread_views.empty()) return block.view;
  const View& own = block.thread_views[by.thread(lane).rank];
  return own.empty() ? block.view : own;
}

void Ordering::set_view(const sim::Actors& by, unsigned lane, View view) {
  auto& views = blocks_[by.resident.seat].thread_views;
  views.resize(block_threads_);
  views[by.thread(lane).rank] = std::move(view);
}

}  // namespace clinic::check
