// What a lab is, and the list of those that this program knows.
#pragma once

#include <functional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "check/finding.hpp"
#include "compile/compiler.hpp"
#include "lab/checks.hpp"
#include "lab/lesson.hpp"
#include "lab/range.hpp"
#include "lab/rung.hpp"

namespace clinic::lab {

class Plan;

struct Lab {
  std::string id;     // its folder's name: a number, a dash and words
  std::string title;  // a few words, for lists
  compile::Signature kernel;
  check::Kind bug = check::Kind::wrong_result;  // what the starter is first blamed for
  std::string budget;                           // the rule, as a sentence for students
  void (*cases)(Plan& plan) = nullptr;
  Weights weights;
  Lesson teaches = Lesson::none;  // `clinic check` sends those who make this mistake here
  std::vector<Range> ranges;

  // About how many instructions the solution's busiest thread runs, for `Plan::no_growth`. It is
  // stated, and checked by the audit, so that a workbook without solutions gives the same scores.
  int reference_work = 0;

  // For `Plan::speed`, the slowest first. Points begin at the first, and are all earned at the
  // last.
  std::vector<Rung> rungs;

  int least_arch = 0;  // An older GPU is left out: 80 is sm_80.
};

// Define one in each lab.cpp, at namespace scope.
struct Registration {
  explicit Registration(Lab lab) noexcept;
};

// By id.
const std::vector<Lab>& all_labs();

// What `action` registers, which is kept out of `all_labs()`.
std::vector<Lab> labs_registered_by(const std::function<void()>& action);

// A lab in the workbook that could not be built or loaded. The others work without it.
struct MissingLab {
  std::string id;
  std::string problem;
};

std::vector<MissingLab>& missing_labs();

// For work on all of the labs. Throws `support::UserError` with a missing lab's problem.
void require_every_lab();

// Two digits and then lower-case words, joined by dashes.
bool is_lab_id(std::string_view text);
inline constexpr std::size_t kLongestLabId = 60;

// By its id, its number with or without the zero, or the words after the number. Throws
// `support::UserError`, with a suggestion.
const Lab& find_lab(std::string_view name);

// The first lab for each of the lessons.
std::vector<const Lab*> labs_that_teach(std::span<const Lesson> lessons);

// The number of its id, which is how printed commands name it: "03".
std::string number_of(std::string_view id);

}  // namespace clinic::lab
