#include <fmt/core.h>

#include "cli/command.hpp"
#include "cli/guidance.hpp"
#include "study/progress.hpp"
#include "study/restart.hpp"
#include "support/files.hpp"

namespace clinic::cli {
namespace {

Exit run_reset(const Parse& parse) {
  std::string lab_name;
  parse({{"LAB", &lab_name, "Its id, its number or its name"}});

  const lab::Workbook workbook = lab::Workbook::current();
  const lab::Lab& lab = chosen_lab(workbook, lab_name);
  const auto copy = study::restart(workbook.kernel(lab), workbook.starter(lab));
  fmt::print("{} is the starter again.\n", support::display_path(workbook.kernel(lab)));
  if (copy) fmt::print("Your work is kept in {}\n", support::display_path(*copy));
  study::Progress(workbook).set_hints_seen(lab, 0);
  return Exit::pass;
}

const Registration kResetCommand("reset", Registration::Group::students,
                                 "Restore a lab's starter, and keep a copy of your work",
                                 run_reset);

}  // namespace
}  // namespace clinic::cli
