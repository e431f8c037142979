// The course file: the instructor's decisions, which apply to stored results without regrading.
#pragma once

#include <ctime>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "lab/lab.hpp"

namespace clinic::course {

// In the results folder, unless another is named.
inline constexpr const char* kCourseFile = "course.yaml";

struct StudentPolicy {
  std::map<std::string, std::optional<double>> scores;  // by lab id; none is "excused"
  std::optional<std::time_t> due;
  std::optional<bool> late;
  std::vector<std::string> ignore;  // files, as the listing names them
  std::string handed_in_as;         // the id in the download, where the roster has another
  std::string note;                 // for staff alone
};

struct Policy {
  std::map<std::string, double> lab_weights;  // by lab id; 1 where absent
  std::map<std::string, lab::Weights> check_weights;
  std::optional<std::time_t> due;
  double late_penalty = 0;  // per cent of a late lab's score
  bool upload_missing_as_zero = false;
  std::map<std::string, StudentPolicy> students;  // by id

  [[nodiscard]] const StudentPolicy& of(const std::string& student) const;
  [[nodiscard]] double weight_of(const lab::Lab& lab) const {
    return lab_weights.contains(lab.id) ? lab_weights.at(lab.id) : 1;
  }
};

// Throws `support::UserError`, which names `file` and the line.
Policy parse_policy(const std::string& yaml, std::string_view file);

// A course file that decides nothing, with every setting shown in a comment.
std::string blank_policy(const lab::Lab& example);

}  // namespace clinic::course
