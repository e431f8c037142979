// What the students' commands have in common. Each is also a key of `watch`.
#pragma once

#include <optional>
#include <string>

#include "lab/workbook.hpp"
#include "report/style.hpp"

namespace clinic::cli {

// The lab of that name, or else the current one. Throws `support::UserError` if the workbook does
// not hold it.
const lab::Lab& chosen_lab(const lab::Workbook& workbook, const std::optional<std::string>& name);

// The next hint, or all of them once each has been seen. Throws `support::UserError`.
void print_hint(const lab::Workbook& workbook, const lab::Lab& lab, const report::Style& style);

// A line for each lab under the title of its part, with a mark on `current`, and the count of those
// passed. Throws `support::UserError`.
void print_progress(const lab::Workbook& workbook, const lab::Lab& current,
                    const report::Style& style);

// What to do once the labs are done, after an empty line.
std::string ending_text(const lab::Workbook& workbook, const report::Style& style);

}  // namespace clinic::cli
