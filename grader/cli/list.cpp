#include <fmt/core.h>
#include <unistd.h>

#include "cli/command.hpp"
#include "cli/guidance.hpp"
#include "cli/lab_report.hpp"
#include "study/progress.hpp"

namespace clinic::cli {
namespace {

Exit run_list(const Parse& parse) {
  parse({});
  const lab::Workbook workbook = lab::Workbook::current();
  const auto style = report::Style::for_stream(STDOUT_FILENO);
  const study::Progress progress(workbook);
  const lab::Lab& current = progress.current();
  print_progress(workbook, current, style);
  if (progress.all_passed()) {
    fmt::print("{}", ending_text(workbook, style));
    return Exit::pass;
  }

  std::vector<report::NextStep> steps;
  const auto primer = workbook.handout(current).replace_filename("primer.md");
  if (progress.last_edited() == nullptr && exists(primer)) {
    steps.push_back({"first", path_word(primer)});
  }
  if (exists(workbook.handout(current))) steps.push_back(reading(workbook, current));
  steps.push_back({"next", command_line("watch")});
  fmt::print("\n{}", report::steps_text(steps, style));
  return Exit::pass;
}

const Registration kListCommand("list", Registration::Group::students,
                                "Show the course in its parts, and how far you have got", run_list);

}  // namespace
}  // namespace clinic::cli
