// A checker observes one launch and then says what it found. A new one is a file, and an entry in
// the list in inspection.cpp.
#pragma once

#include <algorithm>
#include <array>
#include <map>
#include <vector>

#include "check/names.hpp"

namespace clinic::check {

struct Report {
  std::vector<Finding> findings;  // the harmless ones too
  GpuFault gpu_fault = GpuFault::none;

  [[nodiscard]] bool has_race_on(sim::Address address) const {
    return std::ranges::any_of(findings, [&](const Finding& finding) {
      return finding.kind == Kind::race && !is_harmless(finding.fault) &&
             sim::slot_of(finding.element->address) == sim::slot_of(address);
    });
  }

  // A GPU stops at its first fault.
  void foresee(GpuFault fault) {
    if (gpu_fault <= GpuFault::possible) gpu_fault = std::max(gpu_fault, fault);
  }
};

class Checker : public sim::Observer {
 public:
  [[nodiscard]] bool watches_accesses() const override { return false; }

  // The report holds what the checkers before it have found. While the launch is `running`, this
  // changes nothing.
  virtual void report(const Names& names, Report& report) = 0;
};

// A wrong kernel can repeat a fault millions of times, and a finding takes long to make. This keeps
// the first event of each sort, variable and pair of lines, and counts the rest.
template <class Event>
class FirstEvents {
 public:
  struct Entry {
    Event event;
    std::uint64_t count = 0;
  };

  void add(const Event& event, int sort, std::uint64_t variable, sim::Line line,
           sim::Line other = {}) {
    const Key key{static_cast<std::uint64_t>(sort), variable, line.number, line.file, other.number};
    auto found = places_.find(key);
    if (found == places_.end()) {
      // Wild pointers fall in ever new slots, so past this many only a new line is of interest.
      if (entries_.size() >= kMostEntries && variable != 0) return add(event, sort, 0, line, other);
      found = places_.emplace(key, entries_.size()).first;
      entries_.push_back({event});
    }
    ++entries_[found->second].count;
  }

  [[nodiscard]] const std::vector<Entry>& entries() const { return entries_; }

 private:
  using Key = std::array<std::uint64_t, 5>;
  static constexpr std::size_t kMostEntries = 256;

  std::map<Key, std::size_t> places_;
  std::vector<Entry> entries_;
};

}  // namespace clinic::check
