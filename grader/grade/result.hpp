// The one result that the terminal, JSON, HTML and gradebook reports are views of. Its text may
// hold a student's names and printing: whoever shows it escapes it.
#pragma once

#include <cmath>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "check/counts.hpp"
#include "check/finding.hpp"
#include "lab/checks.hpp"
#include "lab/rung.hpp"

namespace clinic::grade {

enum class Verdict { pass, fail, not_graded };

constexpr std::string_view name_of(Verdict verdict) {
  if (verdict == Verdict::not_graded) return "not-graded";
  return verdict == Verdict::pass ? "pass" : "fail";
}

struct CheckResult {
  enum class Status {
    passed,
    failed,
    skipped,  // it needs a check above it, or a kernel that compiles
    not_checked,
  };
  lab::Check check = lab::Check::reported;
  Status status = Status::skipped;
  int points = 0;    // at stake
  int cases = 0;     // run; a check stops at its first failure
  double share = 0;  // of the points, that a right but slow answer earns though it fails

  [[nodiscard]] int earned() const {
    return status == Status::passed ? points : static_cast<int>(share * points);
  }
};

struct WrongElement {
  std::string name;  // "totals[3]"
  std::string got;
  std::string expected;
};

// What a failing launch left behind.
struct Evidence {
  std::string label;  // "smallest failing launch"
  std::string case_id;
  std::string launch;   // "<<<3, 256>>> n = 768, m = 4"
  std::string summary;  // "totals[0] is 1.5; the reference gives 2.25"
  std::vector<std::string> patterns;
  std::vector<WrongElement> elements;  // the first few
  bool is_timed = false;               // a case for speed, which is too large to draw
};

// Of one launch, beside the reference solution's where the workbook has it.
template <class T>
struct Comparison {
  std::string launch;
  T submission;
  std::optional<T> reference;
};

// The estimates of a lab's case for speed, in microseconds.
struct Speed {
  std::string launch;
  double estimate = 0;
  double reference = 0;
  bool sampled = false;  // A few blocks showed that it earns nothing.
  std::vector<lab::Rung> rungs;

  [[nodiscard]] double times() const { return estimate / reference; }

  // To a tenth of a microsecond, as a report shows the two.
  [[nodiscard]] bool reaches(const lab::Rung& rung) const {
    return std::round(10 * estimate) <= std::round(10 * rung.times * reference);
  }
};

// Seconds on the wall clock. They overlap with work in the background, so each is only the wait.
struct Timings {
  double compiling = 0;
  double simulating = 0;
  double opening_gpu = 0;  // and finishing the optimised build
  double on_gpu = 0;
};

struct Result {
  std::string lab;
  std::string file;  // the source's name
  Verdict verdict = Verdict::not_graded;
  std::optional<int> score;  // none if not graded, or if only one case was asked for
  std::uint64_t seed = 0;
  std::optional<std::string> only_case;

  std::optional<std::string> gpu;  // its name, if it took part; the simulator always does
  std::string compiler;

  std::vector<CheckResult> checks;
  int cases_run = 0;
  int cases_failed = 0;
  std::vector<check::Finding> findings;  // causes first
  std::vector<check::Finding> harmless;  // reports give these as notes
  std::vector<Evidence> evidence;
  std::vector<std::string> notes;
  std::string problem;  // why some or all of it could not be judged

  std::string printed;  // by the kernel, in the first failing case or the one asked for
  std::optional<Comparison<check::Metrics>> counts;
  std::optional<Comparison<double>> microseconds;  // on the GPU
  Timings timings;
  std::optional<Speed> speed;
};

}  // namespace clinic::grade
