// Writes everything that the instructor takes away.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "course/gradebook.hpp"
#include "course/marks.hpp"
#include "course/store.hpp"

namespace clinic::course {

// What the instructor gave, read and checked before anything is graded.
struct Assignment {
  Roster roster;
  Destination destination;
  Policy policy;
  Cohort cohort;
};

struct Outputs {
  std::vector<std::pair<std::string, std::string>> files;  // each name, and what it is for
  std::vector<std::string> moved;
};

// report.html: the whole class on one page, for staff alone.
std::string class_page(const Cohort& cohort, std::span<const Row> rows, std::uint64_t seed);

// record.json: what was graded, by what, for every student.
std::string appeals_record(std::span<const Row> rows, std::uint64_t seed);

// A line for each mark that is not what the `earlier` record says: "4101 (Ada)  03-atomics  0 ->
// 80".
std::vector<std::string> moved_marks(std::string_view earlier, std::span<const Row> rows);

// Throws `support::UserError` if a file cannot be written.
Outputs write_outputs(const Store& store, const Assignment& assignment, std::span<const Row> rows,
                      unsigned threads);

}  // namespace clinic::course
