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
  not_started,  // the starter, or a blank page
  edited,       // since it was last graded, if it ever was
  failing,
  passed,
};

struct Standing {
  Stage stage = Stage::not_started;
  std::optional<int> score;  // of the last grade
  bool ever_passed = false;
  bool from_blank = false;  // kernel.cu began as a blank page, and a pass now would count as that
  bool passed_from_blank = false;  // ever

  // Whether seeing the solution now would cost a pass from blank.
  [[nodiscard]] bool is_trying_from_blank() const { return from_blank && !passed_from_blank; }
};

class Progress {
 public:
  explicit Progress(lab::Workbook workbook) : workbook_(std::move(workbook)) {}

  [[nodiscard]] Standing standing(const lab::Lab& lab) const;

  // Notes a grade of the lab's own kernel.cu, if it has a score. A workbook that cannot be written
  // still grades, so that is no error.
  void record(const lab::Lab& lab, const grade::Result& result, std::string_view source) const;

  // Begins or ends an attempt from a blank page. One is under way from the first where the starter
  // itself is blank, and `record` ends it at a copy of the starter, the solution or saved work.
  // Throws `support::UserError`.
  void set_from_blank(const lab::Lab& lab, bool from_blank) const;

  [[nodiscard]] std::size_t hints_seen(const lab::Lab& lab) const;
  // Throws `support::UserError`.
  void set_hints_seen(const lab::Lab& lab, std::size_t count) const;

  // The lab whose kernel.cu was saved last, of those that are no longer the starter; null if none.
  [[nodiscard]] const lab::Lab* last_edited() const;

  // The first lab after `lab` that has not passed, going round to the start; null if none.
  [[nodiscard]] const lab::Lab* next_after(const lab::Lab& lab) const;

  [[nodiscard]] bool all_passed() const;

  // The last edited until it passes, and then the next. Always some lab.
  [[nodiscard]] const lab::Lab& current() const;

 private:
  // Grades, hints and blank pages have a file each, so that commands can run side by side.
  [[nodiscard]] std::filesystem::path file(const lab::Lab& lab, std::string_view what) const;
  [[nodiscard]] bool began_blank(const lab::Lab& lab) const;
  [[nodiscard]] bool is_copied(const lab::Lab& lab, std::string_view source) const;

  lab::Workbook workbook_;
};

}  // namespace clinic::study
