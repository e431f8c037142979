// A Gradescope autograder: the zip that an instructor uploads, and the results that it writes.
#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "course/policy.hpp"
#include "grade/result.hpp"
#include "publish/student_copy.hpp"

namespace clinic::course {

// At the top of the zip.
inline constexpr const char* kAssignmentFile = "assignment.json";

struct AutograderSettings {
  struct Part {
    const lab::Lab* lab = nullptr;
    double points = 0;
    lab::Weights weights;
  };
  std::uint64_t seed = 0;
  std::vector<Part> parts;
};

// Shares `points` among the labs as the policy weighs them. Throws `support::UserError`.
AutograderSettings autograder_settings(std::span<const lab::Lab* const> labs, const Policy& policy,
                                       double points, std::uint64_t seed);

// Throws `support::UserError`.
AutograderSettings read_autograder_settings(const std::filesystem::path& file);

// No solution is among them, nor anything about a student.
publish::Files autograder_files(const lab::Workbook& source, const AutograderSettings& assignment);

struct Answer {
  AutograderSettings::Part part;
  std::optional<grade::Result> result;  // none if nothing was handed in for the lab
  std::string report;
};

// results.json. A lab that is not graded has no score in it, and the summary says so.
std::string results_json(std::span<const Answer> answers, std::span<const std::string> remarks);

}  // namespace clinic::course
