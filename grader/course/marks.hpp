// Results and the course file together make the marks that every output shows.
#pragma once

#include <map>
#include <span>
#include <string>
#include <vector>

#include "course/cohort.hpp"
#include "course/policy.hpp"
#include "course/store.hpp"

namespace clinic::course {

// By lab id and the source's hash.
using Records = std::map<std::pair<std::string, std::string>, Record>;

struct Mark {
  enum class State { scored, missing, not_graded, excused };
  State state = State::missing;
  double score = 0;  // out of 100

  // The score, or the state's name: "85", "missing", "not-graded".
  [[nodiscard]] std::string text() const;
  [[nodiscard]] std::string out_of_100() const {
    return text() + (state == State::scored ? "/100" : "");
  }
};

struct LabMark : Mark {
  const lab::Lab* lab = nullptr;
  const Work* work = nullptr;
  const Record* record = nullptr;
  std::string remark;  // for the student: why this is not simply the record's score
};

struct Row {
  const Student* student = nullptr;
  std::vector<LabMark> labs;
  Mark total;  // a missing lab counts as 0 in it; one that is not graded leaves it not graded
  std::vector<Flag> flags;

  // "graded", "incomplete", "missing", "not-graded" or "excused", and then each kind of flag:
  // "graded duplicated late".
  [[nodiscard]] std::string status() const;
};

// A check passes or not whatever its points, so new weights need no regrading.
void apply_check_weights(Records& records, const Policy& policy);

std::vector<Row> mark(const Cohort& cohort, const Records& records, const Policy& policy);

// To two decimals at most, which is all that gradebooks keep: "85", "8.5", "66.67".
std::string format_score(double score);

}  // namespace clinic::course
