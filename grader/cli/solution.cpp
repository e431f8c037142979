#include <fmt/core.h>
#include <unistd.h>

#include "cli/command.hpp"
#include "cli/guidance.hpp"
#include "cli/lab_report.hpp"
#include "grade/grader.hpp"
#include "study/difference.hpp"
#include "study/progress.hpp"
#include "study/prose.hpp"
#include "support/error.hpp"
#include "support/files.hpp"

namespace clinic::cli {
namespace {

// A right kernel counts even if its student has not graded it here.
bool has_passed(const lab::Workbook& workbook, const lab::Lab& lab) {
  const study::Progress progress(workbook);
  const study::Standing standing = progress.standing(lab);
  if (standing.ever_passed && !standing.is_trying_from_blank()) return true;
  if (standing.stage != study::Stage::edited) return standing.stage == study::Stage::passed;
  const grade::Request request{.lab = &lab, .source = read_kernel(workbook, lab)};
  const grade::Result result = grade::Grader(workbook).grade(request);
  progress.record(lab, result, request.source.bytes);
  return result.verdict == grade::Verdict::pass;
}

void show_solution(const lab::Workbook& workbook, const lab::Lab& lab, const report::Style& style) {
  const auto debrief = workbook.solution(lab).replace_filename("README.md");
  if (exists(debrief)) fmt::print("{}\n", study::prose(support::read_file(debrief), style));
  const std::string changes = study::difference(read_kernel(workbook, lab),
                                                lab::read_source(workbook.solution(lab)), style);
  fmt::print("{}\n\n{}", style.bold("## From your kernel to the reference solution"),
             changes.empty() ? "They are the same.\n" : changes);
  if (exists(debrief))
    fmt::print("\n{}", report::steps_text({{"read", path_word(debrief)}}, style));
}

Exit run_solution(const Parse& parse) {
  std::optional<std::string> lab_name;
  bool anyway = false;
  parse({{"LAB", &lab_name, "Its id, its number or its name. By default, the last you edited"},
         {"--anyway", &anyway, "Show it even though you have not passed the lab"}});

  const lab::Workbook workbook = lab::Workbook::current();
  const lab::Lab* last = lab_name ? nullptr : study::Progress(workbook).last_edited();
  const lab::Lab& lab = last != nullptr ? *last : chosen_lab(workbook, lab_name);
  if (!exists(workbook.solution(lab))) {
    throw support::UserError(fmt::format("this workbook has no solution to {}. For help, run: {}",
                                         lab.id, command_line("hint", lab.id)));
  }
  const auto style = report::Style::for_stream(STDOUT_FILENO);
  const study::Progress progress(workbook);
  if (anyway || has_passed(workbook, lab)) {
    if (progress.standing(lab).is_trying_from_blank()) progress.set_from_blank(lab, false);
    show_solution(workbook, lab, style);
    return Exit::pass;
  }
  if (progress.standing(lab).is_trying_from_blank()) {
    fmt::print(
        "You have not passed {} from blank yet.\n"
        "If you see the solution now, this attempt will not count as from blank.\n",
        lab.id);
  } else {
    fmt::print("You have not passed {} yet, and its debrief gives the answer away.\n", lab.id);
  }
  fmt::print("\n{}",
             report::steps_text({{"stuck", command_line("hint", lab.id)},
                                 {"answer", command_line("solution", lab.id) + " --anyway"}},
                                style));
  return Exit::fail;
}

const Registration kSolutionCommand("solution", Registration::Group::students,
                                    "After a pass, show the debrief, and your kernel beside ours",
                                    run_solution);

}  // namespace
}  // namespace clinic::cli
