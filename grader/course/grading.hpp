// Grades many sources, one to a core.
#pragma once

#include <cstdint>
#include <functional>
#include <span>

#include "course/store.hpp"
#include "grade/grader.hpp"

namespace clinic::course {

using GradeOne = std::function<grade::Result(const grade::Request&)>;

// Throws `support::UserError` unless, for each lab among the jobs, the starter fails and the
// solution passes. False if the workbook lacks one of those solutions.
bool prove_machine(const GradeOne& grade, const lab::Workbook& workbook, std::span<const Job> jobs,
                   std::uint64_t seed, unsigned threads);

// "graded 120 of 1,000; about 25 s left"
std::string progress_line(std::size_t done, std::size_t total, double seconds);

// Stores each result as it comes. Throws `support::UserError` if one cannot be written.
void grade_jobs(const GradeOne& grade, const Store& store, std::span<const Job> jobs,
                bool gpu_offered, unsigned threads);

}  // namespace clinic::course
