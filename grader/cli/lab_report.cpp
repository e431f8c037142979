#include "cli/lab_report.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "report/columns.hpp"
#include "support/error.hpp"
#include "support/files.hpp"
#include "support/text.hpp"

namespace clinic::cli {
namespace {

using grade::Result;
using support::shell_quote;

// A name in another encoding, or with a control character, cannot be shown as it is.
std::string file_word(const std::string& file) {
  const std::string path = file.starts_with('-') ? "./" + file : file;
  if (report::one_line(path) == path) return shell_quote(path);
  std::string octal;
  for (const unsigned char c : path) octal += fmt::format("\\{:03o}", c);
  return fmt::format("\"$(printf '{}')\"", octal);
}

std::string command_on(std::string_view name, const Result& result, const Invocation& invocation) {
  std::string line = command_line(name, result.lab);
  if (invocation.file) line += " " + file_word(*invocation.file);
  if (invocation.backend_name != "auto") line += " --backend " + invocation.backend_name;
  return fmt::format("{} --seed {}", line, result.seed);
}

// A file can be graded from anywhere, but hints are given only inside a workbook.
bool holds_current_folder(const lab::Workbook& workbook) {
  return *relative(std::filesystem::current_path(), workbook.root()).begin() != "..";
}

std::vector<report::NextStep> steps_after_pass(const lab::Lab& lab, const lab::Workbook& workbook) {
  const std::vector<const lab::Lab*> labs = workbook.labs();
  const auto next = std::ranges::upper_bound(labs, lab.id, {}, &lab::Lab::id);
  std::vector<report::NextStep> steps;
  if (exists(workbook.solution(lab))) steps.push_back({"why", command_line("solution", lab.id)});
  if (next == labs.end() || !workbook.untouched(**next)) return steps;
  if (exists(workbook.handout(**next))) steps.push_back(reading(workbook, **next));
  steps.push_back({"next", command_line("grade", (*next)->id)});
  return steps;
}

}  // namespace

std::string command_line(std::string_view name, std::string_view lab_id) {
  return fmt::format("{} {}{}{}", program_word(), name, lab_id.empty() ? "" : " ",
                     lab::number_of(lab_id));
}

std::string path_word(const std::filesystem::path& path) {
  return file_word(support::display_path(path));
}

report::NextStep reading(const lab::Workbook& workbook, const lab::Lab& lab) {
  return {"read", path_word(workbook.handout(lab))};
}

std::vector<report::NextStep> steps_after(const Result& result, const lab::Workbook& workbook,
                                          const Invocation& invocation) {
  const lab::Lab& lab = lab::find_lab(result.lab);
  const std::string again =
      command_on("grade", result, invocation) + report::weights_option(result);
  if (result.verdict == grade::Verdict::pass) {
    if (result.only_case) return {{"grade", again}};
    return invocation.file ? std::vector<report::NextStep>() : steps_after_pass(lab, workbook);
  }
  const std::string in_case = report::case_option(result);
  std::vector<report::NextStep> steps{{"again", again + in_case}};
  if (result.speed) {
    steps.push_back({"see", command_on("profile", result, invocation)});
  } else if (!in_case.empty() && !result.findings.empty() && !result.findings.front().gpu_only &&
             !is_refusal(result.findings.front().fault) &&
             (result.evidence.empty() || !result.evidence.front().is_timed)) {
    // The smallest failing case may show little, and the trace finds a better one.
    steps.push_back({"see", command_on("trace", result, {.file = invocation.file}) +
                                (result.only_case ? in_case : "")});
  }
  if (result.verdict == grade::Verdict::not_graded) {
    // Once the simulator alone has started on the cases, the machine is not the cause.
    if (result.gpu || result.cases_run == 0) steps.push_back({"stuck", program_word() + " doctor"});
  } else if (exists(workbook.handout(lab))) {
    if (holds_current_folder(workbook)) steps.push_back({"stuck", command_line("hint", lab.id)});
    steps.push_back(reading(workbook, lab));
  }
  return steps;
}

std::string unstarted_line(const Result& result, const lab::Workbook& workbook,
                           const report::Style& style) {
  std::size_t longest = 0;
  for (const lab::Lab* lab : workbook.labs()) longest = std::max(longest, lab->id.size());
  return fmt::format("{}    {}", report::headline(result, style, longest),
                     style.dim("not started"));
}

const lab::Lab& lab_before_file(std::string_view command, const std::string& name) {
  if (!name.ends_with(".cu")) return lab::find_lab(name);
  throw support::UserError(fmt::format(
      "'{}' is a file. Name its lab first: {} takes LAB, and then FILE.", name, command));
}

compile::Source read_kernel(const lab::Workbook& workbook, const lab::Lab& lab) {
  if (exists(workbook.kernel(lab))) return lab::read_source(workbook.kernel(lab));
  if (!exists(workbook.starter(lab))) {
    throw support::UserError(fmt::format(
        "this workbook does not hold {}. To grade a file for that lab, name the file after it.",
        lab.id));
  }
  throw support::UserError(fmt::format("{} is missing. To start the lab afresh, run: {}",
                                       support::display_path(workbook.kernel(lab)),
                                       command_line("reset", lab.id)));
}

}  // namespace clinic::cli
