#include <fmt/core.h>

#include "cli/command.hpp"
#include "lab/trust.hpp"
#include "publish/student_copy.hpp"
#include "support/error.hpp"
#include "support/files.hpp"
#include "support/installation.hpp"
#include "support/text.hpp"

namespace clinic::cli {
namespace {

namespace fs = std::filesystem;

Exit run_init(const Parse& parse) {
  std::string folder;
  std::vector<std::string> lab_names;
  bool no_solutions = false;
  bool blank = false;
  parse({{"DIR", &folder, "A new or empty folder"},
         {"--labs", &lab_names, "Only these labs, such as 1,2,5. By default, all", "LABS"},
         {"--blank", &blank, "Start each lab from only its contract and its signature"},
         {"--no-solutions", &no_solutions, "Leave out all that gives an answer away"}});

  if (folder.empty()) throw support::UserError("the folder's name is empty. Name a new folder.");
  const lab::Workbook source = lab::Workbook::original();
  publish::Choice choice{publish::chosen_labs(source, lab_names), !no_solutions};
  choice.blank = blank;
  publish::write_new_folder(folder, publish::student_copy(source, choice));

  lab::trust(lab::Workbook(folder));

  // A packaged program has put itself into the workbook. Any other serves it while it stays put.
  std::error_code no_links_here;
  if (!support::is_packaged) {
    fs::create_symlink(support::own_program(), fs::path(folder) / ".clinic", no_links_here);
  }

  const bool solved = fs::exists(fs::path(folder) / "solutions");
  const std::string shown = support::printable(folder);
  fmt::print("Made a workbook of {}, {} solutions. To begin:\n\n    cd {}\n    tools/start\n",
             support::counted(choice.labs.size(), "lab"), solved ? "with" : "without",
             support::shell_quote(shown.starts_with('-') ? "./" + shown : shown));
  return Exit::pass;
}

const Registration kInitCommand("init", Registration::Group::instructors,
                                "Make a workbook for students, of all labs or of some", run_init);

}  // namespace
}  // namespace clinic::cli
