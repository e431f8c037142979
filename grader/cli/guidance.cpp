#include "cli/guidance.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "cli/lab_report.hpp"
#include "lab/handout.hpp"
#include "report/columns.hpp"
#include "study/parts.hpp"
#include "study/progress.hpp"
#include "study/prose.hpp"
#include "support/error.hpp"
#include "support/files.hpp"
#include "support/text.hpp"

namespace clinic::cli {
namespace {

using study::Stage;

std::string stage_text(const study::Standing& standing, const report::Style& style) {
  const std::string before = standing.passed_from_blank ? "; passed from blank before"
                             : standing.ever_passed     ? "; passed before"
                                                        : "";
  const std::string rest = standing.is_trying_from_blank() ? "; from blank" + before : before;
  switch (standing.stage) {
    case Stage::passed:
      return style.good(standing.passed_from_blank ? "passed from blank" : "passed");
    case Stage::failing:
      return style.bad("failing") + fmt::format(", {}/100{}", standing.score.value_or(0), rest);
    case Stage::edited: return style.warning("edited") + ", not yet graded" + rest;
    case Stage::missing: return style.warning("no kernel.cu") + rest;
    case Stage::not_started: break;
  }
  return style.dim("not started") + rest;
}

}  // namespace

const lab::Lab& chosen_lab(const lab::Workbook& workbook, const std::optional<std::string>& name) {
  if (!name) return study::Progress(workbook).current();
  const lab::Lab& lab = lab::find_lab(*name);
  if (exists(workbook.starter(lab))) return lab;
  throw support::UserError(fmt::format("this workbook does not hold {}. For its labs, run: {}",
                                       lab.id, command_line("list")));
}

void print_hint(const lab::Workbook& workbook, const lab::Lab& lab, const report::Style& style) {
  const std::vector<lab::Hint> hints = lab::hints_in(support::read_file(workbook.handout(lab)));
  if (hints.empty()) {
    throw support::UserError(fmt::format("{} has no hints. Restore it from where you got it.",
                                         support::display_path(workbook.handout(lab))));
  }
  const study::Progress progress(workbook);
  if (progress.standing(lab).from_blank) {
    fmt::print("{}\n", style.paragraph("",
                                       "You began from a blank page. Where a hint speaks of code "
                                       "that you do not have, it means the code in the handout."));
  }
  const std::size_t seen = std::min(progress.hints_seen(lab), hints.size());
  const std::size_t end = std::min(seen + 1, hints.size());
  for (std::size_t i = seen == end ? 0 : seen; i < end; ++i) {
    fmt::print("{}  {}\n\n{}\n", style.bold(lab.id), style.bold(report::one_line(hints[i].title)),
               study::prose(hints[i].text, style));
  }

  std::vector<report::NextStep> steps{reading(workbook, lab)};
  if (end < hints.size()) {
    steps.push_back({"more", command_line("hint", lab.id)});
  } else if (exists(workbook.solution(lab))) {
    steps.push_back({"answer", command_line("solution", lab.id) + " --anyway"});
  }
  fmt::print(
      "{}\n{}",
      style.dim(end < hints.size() ? support::counted(hints.size() - end, "more hint") + " to go."
                                   : "There are no more hints."),
      report::steps_text(steps, style));
  progress.set_hints_seen(lab, end);
}

void print_progress(const lab::Workbook& workbook, const lab::Lab& current,
                    const report::Style& style) {
  const std::vector<const lab::Lab*> labs = workbook.labs();
  std::size_t id_columns = 0;
  std::size_t title_columns = 0;
  for (const lab::Lab* lab : labs) {
    id_columns = std::max(id_columns, lab->id.size());
    title_columns = std::max(title_columns, report::columns_of(lab->title));
  }
  const study::Progress progress(workbook);
  int passed = 0;
  int from_blank = 0;
  for (const study::Part& part : study::parts_of(workbook)) {
    if (!part.title.empty()) fmt::print("{}\n", style.bold(report::one_line(part.title)));
    for (const lab::Lab* lab : part.labs) {
      const study::Standing standing = progress.standing(*lab);
      if (standing.stage == Stage::passed) ++passed;
      if (standing.passed_from_blank) ++from_blank;
      fmt::print("{} {}  {}  {}\n", lab == &current && standing.stage != Stage::passed ? ">" : " ",
                 report::padded(lab->id, id_columns), report::padded(lab->title, title_columns),
                 stage_text(standing, style));
    }
    fmt::print("\n");
  }
  fmt::print("{} of {} passed.\n", passed, support::counted(labs.size(), "lab"));
  if (from_blank > 0) {
    fmt::print("{} written from a blank page.\n", support::counted(from_blank, "lab"));
  }
}

std::string ending_text(const lab::Workbook& workbook, const report::Style& style) {
  std::vector<report::NextStep> steps{{"bugs", command_line("check") + " your_program.cu"},
                                      {"speed", command_line("profile") + " your_program.cu"}};
  for (const char* name : {"docs/checking-programs.md", "docs/profiling.md"}) {
    const std::filesystem::path page = workbook.root() / name;
    if (exists(page)) steps.push_back({"read", path_word(page)});
  }
  std::string text =
      "\n" +
      style.paragraph("",
                      "Next, write a CUDA program of your own, with a main function. The grader "
                      "finds its bugs, and says what limits its speed, with no GPU.") +
      report::steps_text(steps, style);

  const study::Progress progress(workbook);
  for (const lab::Lab* lab : workbook.labs()) {
    const study::Standing standing = progress.standing(*lab);
    if (standing.stage != Stage::passed || standing.passed_from_blank) continue;
    return text + "\nOr write a lab again, from only its contract and its signature.\n" +
           report::steps_text({{"blank", command_line("reset", lab->id) + " --blank"}}, style);
  }
  return text;
}

}  // namespace clinic::cli
