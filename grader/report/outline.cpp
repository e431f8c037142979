#include "report/outline.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "compile/source.hpp"
#include "engine/outcome.hpp"
#include "lab/lab.hpp"
#include "report/columns.hpp"
#include "report/wording/speed_wording.hpp"
#include "report/wording/wording.hpp"
#include "support/text.hpp"

namespace clinic::report {
namespace {

using grade::Result;
using grade::Verdict;

// Enough to see what a kernel prints without pushing the diagnosis off the screen.
constexpr std::size_t kPrintedLines = 12;

Judgement status_of(Verdict verdict) {
  if (verdict == Verdict::not_graded) return {"NOT GRADED", Tone::warning};
  return verdict == Verdict::pass ? Judgement{"PASS", Tone::good} : Judgement{"FAIL", Tone::bad};
}

std::map<int, std::string> quoted_lines(const check::Finding& finding, std::string_view bytes) {
  const compile::SourceText source(bytes);
  const std::vector<std::string_view> listing = support::split_lines(source.text());
  std::vector<int> numbers = finding.other_lines();
  numbers.push_back(finding.line().value_or(0));

  std::map<int, std::string> lines;
  std::size_t indent = std::string::npos;
  for (const int number : numbers) {
    // `#line` can blame one that the file does not have.
    if (number < 1 || number > std::ssize(listing)) continue;
    std::string& line = lines[number] = one_line(listing[number - 1]);
    line.erase(line.find_last_not_of(' ') + 1);
    indent = std::min(indent, line.find_first_not_of(' '));
  }
  for (auto& [number, line] : lines) line.erase(0, indent);
  return lines;
}

std::string frequency(const check::Finding& finding) {
  const std::string times = finding.count > 1 ? " " + support::counted(finding.count, "time") : "";
  const std::string where = finding.case_id.empty() ? "" : " in case " + one_line(finding.case_id);
  return times.empty() && where.empty() ? "" : fmt::format("Seen{}{}.", times, where);
}

// Where a failing launch below says it all again, the finding only points to it.
check::Finding unrepeated(const check::Finding& finding, const Result& result) {
  auto [title, explanation] = wording_of(finding);
  const std::string_view said = explanation;
  const auto again = std::ranges::find_if(result.evidence, [&](const grade::Evidence& evidence) {
    return evidence.case_id == finding.case_id && !evidence.summary.empty() &&
           said.ends_with(evidence.summary + ".");
  });
  if (again == result.evidence.end()) return finding;
  if (again != result.evidence.begin()) title += ", at " + again->label;
  check::Finding pointer = check::quoted(finding.kind, title);
  pointer.gpu_only = finding.gpu_only;
  return pointer;
}

LaunchOutline launch_outline(const grade::Evidence& evidence) {
  LaunchOutline launch{evidence.label, evidence.launch, evidence.patterns};
  if (!evidence.summary.empty()) launch.remarks.insert(launch.remarks.begin(), evidence.summary);
  // The summary already gives the first.
  if (evidence.elements.size() <= 1) return launch;
  launch.elements = {{"", "got", "expected"}};
  for (const auto& [name, got, expected] : evidence.elements) {
    launch.elements.push_back({name, got, expected});
  }
  return launch;
}

CheckOutline check_outline(const grade::CheckResult& check) {
  const std::string name(lab::name_of(check.check));
  switch (check.status) {
    using enum grade::CheckResult::Status;
    case passed:
      return {name, std::to_string(check.points), check.points, Judgement{"passed", Tone::good},
              support::counted(static_cast<std::uint64_t>(check.cases), "case")};
    case failed:
      return {name, std::to_string(check.earned()), check.points,
              check.earned() > 0 ? Judgement{"in part", Tone::warning}
                                 : Judgement{"failed", Tone::bad}};
    case skipped:
      return {name, "0", check.points, Judgement{"skipped", Tone::muted},
              check.check >= lab::Check::budget ? "until the checks above pass" : ""};
    case not_checked: break;
  }
  return {name, "-", check.points, {"not checked", Tone::warning}};
}

template <class T>
Table comparison_heading(std::string_view what, const grade::Comparison<T>& comparison) {
  Table rows{{fmt::format("{} {}", what, comparison.launch), "yours"}};
  if (comparison.reference) rows[0].emplace_back("reference");
  return rows;
}

Table count_rows(const grade::Comparison<check::Metrics>& counts) {
  Table rows = comparison_heading("counted on", counts);
  for (const auto& [member, name, label] : check::kMetrics) {
    const std::uint64_t yours = counts.submission.*member;
    const std::uint64_t theirs = counts.reference ? (*counts.reference).*member : 0;
    if (label == nullptr || (yours == 0 && theirs == 0)) continue;
    rows.push_back({label, support::with_commas(yours)});
    if (counts.reference) rows.back().push_back(support::with_commas(theirs));
  }
  return rows;
}

Table time_rows(const grade::Comparison<double>& time) {
  Table rows = comparison_heading("timed on", time);
  rows.push_back({"GPU time, which earns no points", duration_text(time.submission)});
  if (time.reference) rows.back().push_back(duration_text(*time.reference));
  return rows;
}

std::vector<Note> notes_of(const Result& result) {
  std::vector<Note> notes;
  for (const std::string& note : notes_with(result.notes, result.harmless)) {
    notes.push_back({"note", note});
  }
  if (!result.gpu && result.cases_run > 0 && result.verdict != Verdict::not_graded) {
    notes.push_back({"note", "Only the simulator ran this kernel. No GPU took part."});
  }
  return notes;
}

}  // namespace

Headline headline_of(const Result& result) {
  return {result.lab, status_of(result.verdict),
          result.score ? fmt::format("{}/100", *result.score) : "",
          result.only_case ? fmt::format("case {} alone", *result.only_case) : ""};
}

FindingOutline outline_of(const check::Finding& finding, std::string_view file,
                          std::string_view source) {
  const auto [title, explanation] = wording_of(finding);
  FindingOutline outline{.file = std::string(file),
                         .line = finding.line(),
                         .title = title,
                         .quoted = quoted_lines(finding, source),
                         .explanation = explanation,
                         .frequency = frequency(finding)};
  if (finding.gpu_only) {
    outline.gpu_only = {"GPU only:",
                        "the simulator cannot show this, so a grade with no GPU may differ."};
  }
  return outline;
}

Printing printing_of(std::string_view printed, std::size_t most_lines) {
  const auto lines = support::split_lines(printed.substr(0, engine::kPrintLimit));
  const auto shown = std::span(lines).first(std::min(lines.size(), most_lines));
  Printing printing{"your kernel printed", {shown.begin(), shown.end()}};
  const bool has_more_lines = shown.size() < lines.size();
  if (has_more_lines || printed.size() > engine::kPrintLimit) {
    printing.cut = fmt::format("and more: these are the first {}.",
                               has_more_lines ? support::counted(shown.size(), "line")
                                              : support::counted(engine::kPrintLimit, "byte"));
  }
  return printing;
}

std::vector<Table> tables_of(const grade::Speed& speed) {
  Table rungs{{"rungs, by that time alone", "", "needs"}};
  for (const lab::Rung& rung : speed.rungs) {
    const bool is_last = &rung == &speed.rungs.back();
    rungs.push_back(
        {rung.name.empty() ? "points begin" : rung.name + (is_last ? ": full marks" : ""),
         speed.reaches(rung) ? "reached" : "not yet", duration_text(rung.times * speed.reference)});
  }
  return {
      {{"estimated on " + speed.launch, "yours", "reference"},
       {"H100 time, an estimate", duration_text(speed.estimate), duration_text(speed.reference)}},
      rungs};
}

Outline outline_of(const Result& result, std::string_view source) {
  Outline outline{
      .headline = headline_of(result),
      .setting =
          fmt::format("{}simulator, seed {}", result.gpu ? *result.gpu + " + " : "", result.seed),
      .printing = printing_of(result.printed, result.only_case ? std::string::npos : kPrintedLines),
      .notes = notes_of(result)};
  for (const check::Finding& finding : result.findings) {
    outline.findings.push_back(outline_of(unrepeated(finding, result), result.file, source));
  }
  std::ranges::transform(result.evidence, back_inserter(outline.launches), launch_outline);
  if (!result.problem.empty()) {
    outline.problem = {result.verdict == Verdict::not_graded ? "not graded:" : "partly graded:",
                       result.problem};
  }
  if (!result.only_case && result.cases_run > 0) {
    std::ranges::transform(result.checks, back_inserter(outline.checks), check_outline);
  }
  if (result.counts) outline.costs.push_back(count_rows(*result.counts));
  if (result.speed) std::ranges::copy(tables_of(*result.speed), back_inserter(outline.costs));
  if (result.microseconds) outline.costs.push_back(time_rows(*result.microseconds));
  return outline;
}

std::string weights_option(const Result& result) {
  const lab::Weights& own = lab::find_lab(result.lab).weights;
  std::string points;
  bool differs = false;
  for (const grade::CheckResult& check : result.checks) {
    points += fmt::format("{}{}", points.empty() ? "" : ",", check.points);
    differs |= check.points != own.of(check.check);
  }
  return differs ? " --weights " + points : "";
}

std::string case_option(const Result& result) {
  const std::string id =
      result.only_case.value_or(result.findings.empty() ? "" : result.findings.front().case_id);
  return id.empty() ? "" : " --case " + support::shell_quote(id);
}

}  // namespace clinic::report
