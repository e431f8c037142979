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
  double score = 0;
  double out_of = 100;  // extra credit can take a total past it

  // The score, or the state's name: "85", "missing", "not-graded".
  [[nodiscard]] std::string text() const;
  // "85/100", "missing"
  [[nodiscard]] std::string fraction() const;
};

// One term of a total: a lab, a part that staff mark, or the points that they added.
struct Part : Mark {
  std::string name;
  std::string remark;  // for the student: why this is not simply the grader's score
  double worth = 0;    // what full marks add to the total
  bool is_extra = false;

  [[nodiscard]] double points() const { return worth * score / out_of; }
};

// The name of the part that holds a student's own `extra_credit`. It is worth nothing to the
// others.
inline constexpr const char* kAddedPoints = "extra_credit";

struct LabMark : Part {
  const lab::Lab* lab = nullptr;
  const Work* work = nullptr;
  const Record* record = nullptr;
};

struct Row {
  const Student* student = nullptr;
  std::vector<LabMark> labs;
  std::vector<Part> other_parts;  // the same ones in every row
  Mark total;  // a missing part counts as 0 in it; one that is not graded leaves it not graded
  std::vector<Flag> flags;

  // The labs, and then the others.
  [[nodiscard]] std::vector<const Part*> parts() const;

  // "graded", "incomplete", "missing", "not-graded" or "excused", and then each kind of flag:
  // "graded duplicated late".
  [[nodiscard]] std::string status() const;
};

// A check earns the same share whatever its points, so new weights need no regrading.
void apply_check_weights(Records& records, const Policy& policy);

std::vector<Row> mark(const Cohort& cohort, const Records& records, const Policy& policy);

// To two decimals at most, which is all that gradebooks keep: "85", "8.5", "66.67".
std::string format_score(double score);

}  // namespace clinic::course
