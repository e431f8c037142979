#include <fmt/core.h>

#include "cli/command.hpp"
#include "cli/guidance.hpp"
#include "study/progress.hpp"
#include "study/restart.hpp"
#include "support/files.hpp"

namespace clinic::cli {
namespace {

class Reset : public Command {
 public:
  std::vector<Option> options() override {
    return {{.names = "LAB",
             .value = &lab_name_,
             .help = "Its id, its number or its name",
             .required = true}};
  }

  Exit run() override {
    const lab::Workbook workbook = lab::Workbook::current();
    const lab::Lab& lab = chosen_lab(workbook, lab_name_);
    const auto copy = study::restart(workbook.kernel(lab), workbook.starter(lab));
    fmt::print("{} is the starter again.\n", support::display_path(workbook.kernel(lab)));
    if (copy) fmt::print("Your work is kept in {}\n", support::display_path(*copy));
    study::Progress(workbook).set_hints_seen(lab, 0);
    return Exit::pass;
  }

 private:
  std::string lab_name_;
};

const Registration kResetCommand("reset", Registration::Group::students,
                                 "Restore a lab's starter, and keep a copy of your work",
                                 Registration::make<Reset>);

}  // namespace
}  // namespace clinic::cli
