#include "cli/guidance.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "cli/lab_report.hpp"
#include "lab/handout.hpp"
#include "report/columns.hpp"
#include "study/progress.hpp"
#include "study/prose.hpp"
#include "support/error.hpp"
#include "support/files.hpp"
#include "support/text.hpp"

namespace clinic::cli {
namespace {

using study::Stage;

std::string stage_text(const study::Standing& standing, const report::Style& style) {
  const char* before = standing.ever_passed ? "; passed before" : "";
  switch (standing.stage) {
    case Stage::passed: return style.good("passed");
    case Stage::failing:
      return style.bad("failing") + fmt::format(", {}/100{}", standing.score.value_or(0), before);
    case Stage::edited: return style.warning("edited") + ", not yet graded" + before;
    case Stage::missing: return style.warning("no kernel.cu") + before;
    case Stage::not_started: break;
  }
  return style.dim("not started") + before;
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
  for (const lab::Lab* lab : labs) {
    const study::Standing standing = progress.standing(*lab);
    if (standing.stage == Stage::passed) ++passed;
    fmt::print("{} {}  {}  {}\n", lab == &current && standing.stage != Stage::passed ? ">" : " ",
               style.bold(report::padded(lab->id, id_columns)),
               report::padded(lab->title, title_columns), stage_text(standing, style));
  }
  fmt::print("\n{} of {} passed.\n", passed, support::counted(labs.size(), "lab"));
}

}  // namespace clinic::cli
