// For tests: two made-up labs, a download to fill, and a grader that needs no compiler.
#pragma once

#include <filesystem>
#include <functional>
#include <string>
#include <string_view>

#include "course/outputs.hpp"
#include "grade/grader.hpp"
#include "support/files.hpp"

namespace clinic::course {

// A source for "01-first" or "02-second", which `sample_grade` judges by its body.
std::string first(std::string_view body = "right");
std::string second(std::string_view body = "right");

// "right" earns 100, "slow" 70 and "lost" is not graded. Anything else has a race on line 2.
// A slow one that is "nearly" there has an estimate, which earns half of the budget's points.
// One that is "timed" has a GPU's time.
grade::Result sample_grade(const grade::Request& request);

class SampleCourse {
 public:
  SampleCourse();

  [[nodiscard]] lab::Workbook workbook() const {
    return lab::Workbook(folder_.path() / "workbook");
  }
  [[nodiscard]] std::filesystem::path download() const { return folder_.path() / "download"; }
  [[nodiscard]] std::filesystem::path results() const { return folder_.path() / "results"; }

  // `age` is in seconds.
  void add(const std::string& path, std::string_view bytes, int age = 0) const;

  [[nodiscard]] Assignment read() const;
  [[nodiscard]] std::string listing() const;

  // The whole batch.
  Outputs run() const;
  [[nodiscard]] std::string output(const std::string& name) const;

  // From grades.csv, after a run: "70,70,graded late".
  [[nodiscard]] std::string grades_of(const std::string& student) const;
  // What a run's summary asks the instructor to review, on one line.
  [[nodiscard]] std::string review() const;

  // Empties the download, as if another were given.
  void clear() const;

  std::string roster;
  std::string policy;
  SavedSettings settings{.seed = 7};
  bool replaces = false;

 private:
  support::TemporaryFolder folder_;
};

// The `support::UserError` that a call throws, or nothing.
std::string complaint_of(const std::function<void()>& call);

}  // namespace clinic::course
