#include "course/record.hpp"

#include "lab/own_labs.hpp"
#include "report/wording/wording.hpp"
#include "support/installation.hpp"
#include "support/json.hpp"
#include "support/sha256.hpp"

// NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE, which before version 3.12 serves only nlohmann::json.
#define CLINIC_STORED(Type, ...)                                               \
  void to_json(Json& nlohmann_json_j, const Type& nlohmann_json_t) {           \
    NLOHMANN_JSON_EXPAND(NLOHMANN_JSON_PASTE(NLOHMANN_JSON_TO, __VA_ARGS__))   \
  }                                                                            \
  void from_json(const Json& nlohmann_json_j, Type& nlohmann_json_t) {         \
    NLOHMANN_JSON_EXPAND(NLOHMANN_JSON_PASTE(NLOHMANN_JSON_FROM, __VA_ARGS__)) \
  }

// Only the program that wrote a record reads it, so enumerations may go by their numbers.
template <class T>
struct nlohmann::adl_serializer<std::optional<T>> {
  static void to_json(clinic::Json& stored, const std::optional<T>& value) {
    if (value) stored = *value;
  }
  static void from_json(const clinic::Json& stored, std::optional<T>& value) {
    value = stored.is_null() ? std::nullopt : std::optional(stored.get<T>());
  }
};

namespace clinic::check {

// A finding is stored in words, which are all that a class's reports need of it.
void to_json(Json& stored, const Finding& finding) {
  const auto [title, explanation] = report::wording_of(finding);
  std::vector<int> lines = finding.other_lines();
  lines.insert(lines.begin(), finding.line().value_or(0));
  stored = {finding.kind,  title,           explanation,     lines,
            finding.count, finding.case_id, finding.gpu_only};
}

void from_json(const Json& stored, Finding& finding) {
  finding = quoted(stored.at(0), stored.at(1), stored.at(2));
  for (const int line : stored.at(3)) finding.sites.push_back({{"", line}});
  finding.count = stored.at(4);
  finding.case_id = stored.at(5);
  finding.gpu_only = stored.at(6);
}

void to_json(Json& stored, const Metrics& metrics) {
  for (const Metric& metric : kMetrics) stored[metric.name] = metrics.*metric.value;
}

void from_json(const Json& stored, Metrics& metrics) {
  for (const Metric& metric : kMetrics) metrics.*metric.value = stored.at(metric.name);
}

}  // namespace clinic::check

namespace clinic::lab {
CLINIC_STORED(Rung, times, name)
}

namespace clinic::grade {
CLINIC_STORED(CheckResult, check, status, points, cases, share)
CLINIC_STORED(Speed, launch, estimate, reference, sampled, rungs)
CLINIC_STORED(WrongElement, name, got, expected)
CLINIC_STORED(Evidence, label, case_id, launch, summary, patterns, elements)
CLINIC_STORED(Comparison<check::Metrics>, launch, submission, reference)
CLINIC_STORED(Comparison<double>, launch, submission, reference)
CLINIC_STORED(Result, lab, file, verdict, score, seed, only_case, gpu, compiler, checks, cases_run,
              cases_failed, findings, harmless, evidence, notes, problem, printed, counts,
              microseconds, speed)
}  // namespace clinic::grade

namespace clinic::course {

CLINIC_STORED(Record, program, gpu_offered, graded_at, result)

const std::string& program_hash() {
  static const std::string hash = support::sha256(support::own_program_bytes());
  return hash;
}

std::string grader_hash(std::string_view lab_id) {
  const lab::OwnLab* own = lab::find_own_lab(lab_id);
  return own == nullptr ? program_hash() : support::sha256(program_hash() + own->source);
}

std::string to_stored(const Record& record) {
  return Json(record).dump(-1, ' ', false, Json::error_handler_t::replace);
}

std::optional<Record> from_stored(std::string_view stored) {
  try {
    auto record = Json::parse(stored).get<Record>();
    if (record.program != grader_hash(record.result.lab)) return std::nullopt;
    return record;
  } catch (const Json::exception&) {
    return std::nullopt;
  }
}

}  // namespace clinic::course
