#include <fmt/core.h>

#include "cli/command.hpp"
#include "publish/student_copy.hpp"
#include "support/error.hpp"
#include "support/files.hpp"
#include "support/text.hpp"

namespace clinic::cli {
namespace {

namespace fs = std::filesystem;

class Init : public Command {
 public:
  std::vector<Option> options() override {
    return {{.names = "DIR", .value = &folder_, .help = "A new or empty folder", .required = true},
            {"--labs", &lab_names_, "Only these labs, such as 1,2,5. By default, all", "LABS"},
            {"--no-solutions", &no_solutions_, "Leave out all that gives an answer away"}};
  }

  Exit run() override {
    if (folder_.empty()) throw support::UserError("the folder's name is empty. Name a new folder.");
    const lab::Workbook source = publish::original();
    const publish::Choice choice{publish::chosen_labs(source, lab_names_), !no_solutions_};
    publish::write_new_folder(folder_, publish::student_copy(source, choice));

    // Meson grades with this program for as long as the link leads to it, and otherwise builds one.
    std::error_code no_links_here;
    fs::create_symlink(fs::read_symlink("/proc/self/exe"), fs::path(folder_) / ".clinic",
                       no_links_here);

    const bool solved = fs::exists(fs::path(folder_) / "solutions");
    const std::string shown = support::printable(folder_);
    fmt::print("Made a workbook of {}, {} solutions. To begin:\n\n    cd {}\n    tools/start\n",
               support::counted(choice.labs.size(), "lab"), solved ? "with" : "without",
               support::shell_quote(shown.starts_with('-') ? "./" + shown : shown));
    return Exit::pass;
  }

 private:
  std::string folder_;
  std::vector<std::string> lab_names_;
  bool no_solutions_ = false;
};

const Registration kInitCommand("init", Registration::Group::instructors,
                                "Make a workbook for students, of all labs or of some",
                                Registration::make<Init>);

}  // namespace
}  // namespace clinic::cli
