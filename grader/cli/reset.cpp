#include <fmt/core.h>

#include "cli/command.hpp"
#include "cli/guidance.hpp"
#include "study/blank.hpp"
#include "study/progress.hpp"
#include "study/restart.hpp"
#include "support/files.hpp"

namespace clinic::cli {
namespace {

Exit run_reset(const Parse& parse) {
  std::string lab_name;
  bool blank = false;
  parse({{"LAB", &lab_name, "Its id, its number or its name"},
         {"--blank", &blank, "Leave only the contract and the signature, to write it yourself"}});

  const lab::Workbook workbook = lab::Workbook::current();
  const lab::Lab& lab = chosen_lab(workbook, lab_name);
  const std::string starter = support::read_file(workbook.starter(lab));
  const std::string page = study::blank_page(lab, starter);
  const auto copy =
      study::restart(workbook.kernel(lab), blank ? page : starter, blank ? starter : page);
  fmt::print("{} {}.\n", support::display_path(workbook.kernel(lab)),
             blank ? "now holds only the contract and the signature" : "is the starter again");
  if (copy) fmt::print("Your work is kept in {}\n", support::display_path(*copy));
  const study::Progress progress(workbook);
  progress.set_from_blank(lab, blank || study::is_blank(lab, starter));
  progress.set_hints_seen(lab, 0);
  return Exit::pass;
}

const Registration kResetCommand("reset", Registration::Group::students,
                                 "Start a lab again, or from a blank page, and keep your work",
                                 run_reset);

}  // namespace
}  // namespace clinic::cli
