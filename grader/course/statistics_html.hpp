// How the class did, as the class report's charts.
#pragma once

#include <span>
#include <string>

#include "course/statistics.hpp"

namespace clinic::course {

// "mean 56.7, median 70.0"
std::string averages_text(const Distribution& marks);

// An `<li>` for each bar.
std::string histogram_html(const Distribution& totals);

// A row for each lab, with its checks, and then for each other part.
std::string part_rows_html(const Statistics& statistics);

// A row for each kind of mistake, the commonest first. The value of each button in it is one that
// the students can be filtered by: "race", or "race in 03-atomics".
std::string mistake_rows_html(const Statistics& statistics);

// The fastest right answers of each lab, as a whole section; nothing if no GPU timed any.
std::string rankings_html(const Statistics& statistics, std::span<const Row> rows);

}  // namespace clinic::course
