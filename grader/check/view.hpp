// What a thread has learnt through atomics. Each location that publishes is a channel, and all
// publications of a launch are numbered in one sequence.
#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <vector>

namespace clinic::check {

// A value: copies are cheap and share their entries.
class View {
 public:
  struct Entry {
    std::uint32_t channel = 0;
    std::uint64_t seen = 0;    // the channel's publications up to this one
    std::uint64_t fenced = 0;  // those of them that a fence of the reader's own has followed
  };

  // Past this many channels, those heard from longest ago are forgotten.
  static constexpr std::size_t kMostChannels = 1024;

  View() = default;
  explicit View(Entry entry) : only_(entry) {}

  [[nodiscard]] bool empty() const { return !entries_ && only_.seen == 0; }
  [[nodiscard]] Entry find(std::uint32_t channel) const;
  [[nodiscard]] View joined(const View& other) const;
  [[nodiscard]] View with_fence(bool fenced) const;

 private:
  explicit View(std::vector<Entry> entries);
  [[nodiscard]] std::span<const Entry> entries() const;

  Entry only_;  // Most views know one lock or flag, and need no allocation.
  std::shared_ptr<const std::vector<Entry>> entries_;  // by channel, if there are several
};

}  // namespace clinic::check
