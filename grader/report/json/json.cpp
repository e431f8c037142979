#include "report/json/json.hpp"

#include "engine/outcome.hpp"
#include "report/wording/wording.hpp"
#include "support/json.hpp"

namespace clinic::report {
namespace {

using Status = grade::CheckResult::Status;

// Fields may be added under one number. None is ever removed or given another meaning.
constexpr int kSchema = 1;

template <class T>
Json or_null(const std::optional<T>& value) {
  return value ? Json(*value) : Json();
}

Json or_null(const std::string& text) { return text.empty() ? Json() : Json(text); }

const char* name_of(Status status) {
  switch (status) {
    case Status::passed: return "passed";
    case Status::failed: return "failed";
    case Status::skipped: return "skipped";
    case Status::not_checked: break;
  }
  return "not-checked";
}

Json json_of(sim::Dim3 place) { return {place.x, place.y, place.z}; }

Json json_of(const check::Site& site) {
  Json lines = Json::array();
  if (site.line.number != 0) lines.push_back(site.line.number);
  for (const check::SourceLine& call : site.callers) lines.push_back(call.number);
  return {{"lines", lines},
          {"block", site.threads ? json_of(site.threads->block) : Json()},
          {"thread", site.threads ? json_of(site.threads->first) : Json()}};
}

Json json_of(const check::Finding& finding) {
  Json sites = Json::array();
  for (const check::Site& site : finding.sites) sites.push_back(json_of(site));
  return {{"kind", check::name_of(finding.kind)},
          {"line", or_null(finding.line())},
          {"case", or_null(finding.case_id)},
          {"message", message_of(finding)},
          {"other_lines", finding.other_lines()},
          {"count", finding.count},
          {"gpu_only", finding.gpu_only},
          {"sites", sites},
          {"element", or_null(finding.element ? finding.element->name : "")}};
}

Json json_of(const ProgramFinding& entry) {
  Json json = json_of(entry.finding);
  json["file"] = or_null(entry.finding.file());
  for (std::size_t i = 0; const check::Site& site : entry.finding.sites) {
    Json& files = json["sites"][i++]["files"] = Json::array();
    if (site.line.number != 0) files.push_back(site.line.file);
    for (const check::SourceLine& call : site.callers) files.push_back(call.file);
  }
  json["labs"] = Json::array();
  for (const ProgramFinding::Lab& lab : entry.labs) json["labs"].push_back(lab.id);
  return json;
}

Json json_of(const grade::CheckResult& check) {
  return {{"name", lab::name_of(check.check)},
          {"status", name_of(check.status)},
          {"earned", check.earned()},
          {"points", check.points},
          {"cases", check.cases}};
}

Json json_of(const grade::Evidence& evidence) {
  Json elements = Json::array();
  for (const auto& [name, got, expected] : evidence.elements) {
    elements.push_back({{"name", name}, {"got", got}, {"expected", expected}});
  }
  return {{"label", evidence.label},       {"case", evidence.case_id},
          {"launch", evidence.launch},     {"summary", evidence.summary},
          {"patterns", evidence.patterns}, {"elements", elements}};
}

Json json_of(const check::Metrics& metrics) {
  Json json;
  for (const check::Metric& metric : check::kMetrics) json[metric.name] = metrics.*metric.value;
  return json;
}

Json json_of(const grade::Speed& speed) {
  Json rungs = Json::array();
  for (const lab::Rung& rung : speed.rungs) {
    rungs.push_back({{"name", rung.name}, {"times", rung.times}, {"reached", speed.reaches(rung)}});
  }
  return {{"launch", speed.launch},
          {"estimated_microseconds", speed.estimate},
          {"reference_microseconds", speed.reference},
          {"sampled", speed.sampled},
          {"rungs", rungs}};
}

Json json_of(double number) { return number; }

template <class T>
Json json_of(const std::optional<grade::Comparison<T>>& comparison) {
  if (!comparison) return {};
  return {{"launch", comparison->launch},
          {"submission", json_of(comparison->submission)},
          {"reference", comparison->reference ? json_of(*comparison->reference) : Json()}};
}

template <class Range>
Json array_of(const Range& items) {
  Json array = Json::array();
  for (const auto& item : items) array.push_back(json_of(item));
  return array;
}

// The problem leads them, so that a reader of the notes alone learns why there is no grade.
Json notes_of(std::span<const std::string> notes, const std::string& problem) {
  Json array = Json::array();
  if (!problem.empty()) array.push_back(problem);
  for (const std::string& note : notes) array.push_back(note);
  return array;
}

Json json_of(const grade::Result& result) {
  return {{"schema", kSchema},
          {"lab", result.lab},
          {"file", result.file},
          {"verdict", grade::name_of(result.verdict)},
          {"score", or_null(result.score)},
          {"seed", result.seed},
          {"only_case", or_null(result.only_case)},
          {"backends", result.gpu ? Json::array({"gpu", "sim"}) : Json::array({"sim"})},
          {"gpu", or_null(result.gpu)},
          {"compiler", result.compiler},
          {"cases", {{"run", result.cases_run}, {"failed", result.cases_failed}}},
          {"checks", array_of(result.checks)},
          {"findings", array_of(result.findings)},
          {"evidence", array_of(result.evidence)},
          {"notes", notes_of(notes_with(result.notes, result.harmless), result.problem)},
          {"problem", or_null(result.problem)},
          {"printed", result.printed.substr(0, engine::kPrintLimit)},
          {"counts", json_of(result.counts)},
          {"microseconds", json_of(result.microseconds)},
          {"speed", result.speed ? json_of(*result.speed) : Json()}};
}

}  // namespace

std::string to_json(const grade::Result& result) { return dump(json_of(result)); }

std::string to_json(std::span<const grade::Result> results) {
  Json array = Json::array();
  for (const grade::Result& result : results) array.push_back(json_of(result));
  return dump(array);
}

std::string to_json(const ProgramResult& result) {
  return dump({{"schema", kSchema},
               {"verdict", grade::name_of(result.verdict())},
               {"findings", array_of(result.findings)},
               {"notes", notes_of(result.notes, result.problem)},
               {"problem", or_null(result.problem)},
               {"launches", result.launches},
               {"blocks", result.blocks},
               {"checked_blocks", result.blocks - result.skipped_blocks},
               {"exit_status", or_null(result.exit_status)},
               {"signal", or_null(result.signal)}});
}

}  // namespace clinic::report
