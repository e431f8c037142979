#include "course/policy.hpp"

#include <fmt/core.h>
#include <yaml-cpp/yaml.h>

#include <functional>
#include <set>

#include "report/columns.hpp"
#include "support/dates.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

namespace clinic::course {
namespace {

using Node = YAML::Node;
using Settings = std::map<std::string, std::function<void(const Node&)>>;

[[noreturn]] void refuse(const Node& node, const std::string& cause) {
  throw YAML::Exception(node.Mark(), cause);
}

std::string text_of(const Node& node) {
  if (!node.IsScalar()) refuse(node, "one value is needed here.");
  return node.Scalar();
}

// YAML lets a repeated key win silently, which would lose an override.
void for_each_key(const Node& map, const std::function<void(const Node&, const Node&)>& visit) {
  if (map.IsNull()) return;
  if (!map.IsMap()) refuse(map, "lines of the form \"name: value\" are needed here.");
  std::set<std::string> seen;
  for (const auto& pair : map) {
    if (!seen.insert(text_of(pair.first)).second) {
      refuse(pair.first, fmt::format("\"{}\" is given twice. Join the two.", pair.first.Scalar()));
    }
    visit(pair.first, pair.second);
  }
}

void read_settings(const Node& map, const Settings& settings) {
  for_each_key(map, [&](const Node& key, const Node& value) {
    if (settings.contains(key.Scalar())) return settings.at(key.Scalar())(value);
    std::vector<std::string> names;
    for (const auto& setting : settings) names.push_back(setting.first);
    refuse(key, fmt::format("there is no setting \"{}\" here, only {}.", key.Scalar(),
                            support::listed(names)));
  });
}

double number_of(const Node& node, double highest) {
  const auto number = support::parse_number(text_of(node));
  if (!number || *number < 0 || *number > highest) {
    refuse(node, fmt::format("\"{}\" is not a number from 0 to {}.", node.Scalar(), highest));
  }
  return *number;
}

bool flag_of(const Node& node) {
  bool flag = false;
  if (!YAML::convert<bool>::decode(node, flag)) refuse(node, "true or false is needed here.");
  return flag;
}

std::time_t time_of(const Node& node) {
  const auto time = support::parse_time(text_of(node));
  if (!time) {
    refuse(node, fmt::format("\"{}\" is not a time like 2031-03-04 23:59.", node.Scalar()));
  }
  return *time;
}

std::string lab_of(const Node& key) {
  try {
    return lab::find_lab(key.Scalar()).id;
  } catch (const support::UserError& error) {
    refuse(key, error.what());
  }
}

lab::Weights weights_of(const Node& node) {
  lab::Weights weights{0, 0, 0, 0, 0};
  int sum = 0;
  const auto into = [&sum](int& points) {
    return [&](const Node& value) {
      points = static_cast<int>(number_of(value, 100));
      if (points != number_of(value, 100)) refuse(value, "a check's points are a whole number.");
      sum += points;
    };
  };
  read_settings(node, {{"reported", into(weights.reported)},
                       {"shapes", into(weights.shapes)},
                       {"edges", into(weights.edges)},
                       {"budget", into(weights.budget)},
                       {"scale", into(weights.scale)}});
  if (sum != 100) refuse(node, fmt::format("these points add up to {}, not to 100.", sum));
  return weights;
}

std::map<std::string, lab::Weights> check_weights_of(const Node& node) {
  std::map<std::string, lab::Weights> weights;
  for_each_key(node, [&](const Node& key, const Node& value) {
    if (key.Scalar() != "all") {
      weights[lab_of(key)] = weights_of(value);
      return;
    }
    for (const lab::Lab& lab : lab::all_labs()) weights.emplace(lab.id, weights_of(value));
  });
  return weights;
}

StudentPolicy student_of(const Node& node) {
  StudentPolicy student;
  const auto score = [&](const Node& key, const Node& value) {
    auto& decided = student.scores[lab_of(key)];
    if (text_of(value) != "excused") decided = number_of(value, 100);
  };
  const auto ignore = [&](const Node& value) {
    if (!value.IsSequence()) student.ignore.push_back(text_of(value));
    for (const Node& file : value) student.ignore.push_back(text_of(file));
  };
  read_settings(
      node, {{"scores", [&](const Node& value) { for_each_key(value, score); }},
             {"due", [&](const Node& value) { student.due = time_of(value); }},
             {"late", [&](const Node& value) { student.late = flag_of(value); }},
             {"ignore", ignore},
             {"handed_in_as", [&](const Node& value) { student.handed_in_as = text_of(value); }},
             {"note", [&](const Node& value) { student.note = text_of(value); }}});
  return student;
}

Policy policy_of(const Node& node) {
  Policy policy;
  const auto schema = [](const Node& value) {
    if (text_of(value) != "1") refuse(value, "this program reads schema 1. Use a newer one.");
  };
  const auto lab_weight = [&](const Node& key, const Node& value) {
    policy.lab_weights[lab_of(key)] = number_of(value, 1000);
  };
  const auto student = [&](const Node& key, const Node& value) {
    policy.students[key.Scalar()] = student_of(value);
  };
  read_settings(node, {{"schema", schema},
                       {"lab_weights", [&](const Node& value) { for_each_key(value, lab_weight); }},
                       {"check_weights",
                        [&](const Node& value) { policy.check_weights = check_weights_of(value); }},
                       {"due", [&](const Node& value) { policy.due = time_of(value); }},
                       {"late_penalty",
                        [&](const Node& value) { policy.late_penalty = number_of(value, 100); }},
                       {"upload_missing_as_zero",
                        [&](const Node& value) { policy.upload_missing_as_zero = flag_of(value); }},
                       {"students", [&](const Node& value) { for_each_key(value, student); }}});
  return policy;
}

}  // namespace

const StudentPolicy& Policy::of(const std::string& student) const {
  static const StudentPolicy kNothing;
  const auto found = students.find(student);
  return found == students.end() ? kNothing : found->second;
}

Policy parse_policy(const std::string& yaml, std::string_view file) {
  try {
    return policy_of(YAML::Load(yaml));
  } catch (const YAML::Exception& error) {
    throw support::UserError(
        fmt::format("line {} of {}: {}", error.mark.line + 1, file, report::one_line(error.msg)));
  }
}

std::string blank_policy(const lab::Lab& example) {
  return fmt::format(
      R"(# Your decisions for this assignment. Edit, and run the same command again: nothing is regraded.
schema: 1

# lab_weights:              # each lab's share of the total; 1 where not given
#   {0}: 2

# check_weights:            # for one lab, or for all; they add up to 100
#   all: {{reported: 10, shapes: 40, edges: 20, budget: 20, scale: 10}}

# due: 2031-03-04 23:59     # for downloads that give times; Canvas marks lateness itself
# late_penalty: 10          # per cent of a late lab's score
# upload_missing_as_zero: true

# students:                 # by student_id, as in grades.csv
#   "4101":
#     scores: {{{0}: 85}}   # final: a number, or excused
#     due: 2031-03-07 23:59
#     late: false
#     ignore: [kernel-old.cu]
#     handed_in_as: "61207"
#     note: shown to staff only
)",
      example.id);
}

}  // namespace clinic::course
