// How the class did.
#pragma once

#include <array>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "course/marks.hpp"

namespace clinic::course {

struct Distribution {
  std::vector<double> scores;  // ascending
  int missing = 0;
  int not_graded = 0;

  // Both count only `scores`, and are 0 where there are none.
  [[nodiscard]] double mean() const;
  [[nodiscard]] double median() const;
};

struct CheckTally {
  int passed = 0;
  int failed = 0;
  int skipped = 0;  // or not checked: it did not run, so it did not fail
  int in_part = 0;  // of those that failed: right but slow, with some of the points
};

// Right answers whose times can be compared: of one launch, on one model of GPU.
struct Ranking {
  struct Entry {
    double microseconds = 0;
    std::size_t row = 0;
    const grade::Result* result = nullptr;
  };
  std::vector<Entry> entries;       // the fastest first
  std::optional<double> reference;  // the least time that was measured for it
};

struct LabStatistics {
  const lab::Lab* lab = nullptr;
  Distribution marks;
  // Of the files that the grader scored, whatever staff then decided.
  std::array<CheckTally, lab::kChecks.size()> checks{};
  std::map<check::Kind, int> mistakes;  // a file counts once, under its first cause
  std::map<std::pair<std::string, std::string>, Ranking> rankings;  // by GPU and launch
};

struct Statistics {
  Distribution totals;
  std::vector<LabStatistics> labs;
  std::vector<std::pair<const Part*, Distribution>> other_parts;  // each with the first row's
};

// The kind of the first finding, in a file that the grader scored.
std::optional<check::Kind> mistake_of(const LabMark& mark);

Statistics statistics_of(Labs labs, std::span<const Row> rows);

}  // namespace clinic::course
