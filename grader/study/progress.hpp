// How far a student has got, kept in the workbook's .progress/ folder. It decides what is shown and
// never a score, so a record that is missing or damaged merely counts as no record.
#pragma once

#include <cstddef>
#include <filesystem>
#include <optional>
#include <string_view>
#include <utility>

#include "grade/result.hpp"
#include "lab/workbook.hpp"

namespace clinic::study {

// How far a lab's kernel.cu has got, as it is now.
enum class Stage {
  missing,
  not_started,
  edited,  // since it was last graded, if it ever was
  failing,
  passed,
};

struct Standing {
  Stage stage = Stage::not_started;
  std::optional<int> score;  // of the last grade
  bool ever_passed = false;
};

class Progress {
 public:
  explicit Progress(lab::Workbook workbook) : workbook_(std::move(workbook)) {}

  [[nodiscard]] Standing standing(const lab::Lab& lab) const;

  // Notes a grade of the lab's own kernel.cu, if it has a score. A workbook that cannot be written
  // still grades, so that is no error.
  void record(const lab::Lab& lab, const grade::Result& result, std::string_view source) const;

  [[nodiscard]] std::size_t hints_seen(const lab::Lab& lab) const;
  // Throws `support::UserError`.
  void set_hints_seen(const lab::Lab& lab, std::size_t count) const;

  // The lab whose kernel.cu was saved last, of those that are no longer the starter; null if none.
  [[nodiscard]] const lab::Lab* last_edited() const;

  // The first lab after `lab` that has not passed, going round to the start; null if none.
  [[nodiscard]] const lab::Lab* next_after(const lab::Lab& lab) const;

  // The last edited until it passes, and then the next. Always some lab.
  [[nodiscard]] const lab::Lab& current() const;

 private:
  // Grades and hints have a file each, so that `watch` and `hint` can run side by side.
  [[nodiscard]] std::filesystem::path file(const lab::Lab& lab, std::string_view what) const;

  lab::Workbook workbook_;
};

}  // namespace clinic::study
