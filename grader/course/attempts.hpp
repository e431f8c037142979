// Which of a student's files for one lab is graded, given when each came.
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "course/policy.hpp"
#include "course/selection.hpp"

namespace clinic::course {

// `files` come with the likeliest first. `solution` is the reference's `bare_code`, or empty.
// Flags what is passed over or in doubt.
std::vector<Work> choose_work(Student& student, const lab::Lab& lab,
                              std::span<const Candidate> files, const Policy& policy,
                              const StudentPolicy& own, const std::string& solution);

}  // namespace clinic::course
