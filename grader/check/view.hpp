// What a thread has learnt through atomics. Each location that publishes is a channel, and all
// publications of a launch are numbered in one sequence.
#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "sim/events.hpp"

namespace clinic::check {

// A value: copies are cheap and share their entries.
class View {
 public:
  struct Entry {
    std::uint32_t channel = 0;
    std::uint32_t first = 0;  // the channel's publications from this one
    std::uint32_t seen = 0;   // up to this one

    // By `sim::Scope`: up to where a fence of the reader's own, of that scope or wider, follows
    // them.
    std::array<std::uint32_t, 2> fenced{};

    [[nodiscard]] std::uint32_t fenced_at(sim::Scope scope) const {
      return fenced.at(static_cast<std::size_t>(scope));
    }
  };

  // Past this many channels, those heard from longest ago are forgotten.
  static constexpr std::size_t kMostChannels = 1024;

  View() = default;
  explicit View(Entry entry) : only_(entry) {}

  [[nodiscard]] bool empty() const { return !entries_ && only_.seen == 0; }
  [[nodiscard]] Entry find(std::uint32_t channel) const;
  [[nodiscard]] View joined(const View& other) const;

  // After the reader's own fence; or, with no scope, as it is heard without one.
  [[nodiscard]] View with_fence(std::optional<sim::Scope> scope) const;

 private:
  explicit View(std::vector<Entry> entries);
  [[nodiscard]] std::span<const Entry> entries() const;

  Entry only_;  // Most views know one lock or flag, and need no allocation.
  std::shared_ptr<const std::vector<Entry>> entries_;  // by channel, if there are several
};

}  // namespace clinic::check
