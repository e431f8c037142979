// How the class did.
#pragma once

#include <array>
#include <map>
#include <span>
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

struct LabStatistics {
  const lab::Lab* lab = nullptr;
  Distribution marks;
  int judged = 0;  // files that the grader scored, whatever staff then decided
  std::array<int, lab::kChecks.size()> passed{};
  std::map<check::Kind, int> mistakes;  // a file counts once, under its first cause
};

struct Statistics {
  Distribution totals;
  std::vector<LabStatistics> labs;
};

Statistics statistics_of(Labs labs, std::span<const Row> rows);

}  // namespace clinic::course
