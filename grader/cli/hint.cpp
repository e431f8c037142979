#include <unistd.h>

#include "cli/command.hpp"
#include "cli/guidance.hpp"

namespace clinic::cli {
namespace {

class Hint : public Command {
 public:
  std::vector<Option> options() override {
    return {{"LAB", &lab_name_, "Its id, its number or its name. By default, the current lab"}};
  }

  Exit run() override {
    const lab::Workbook workbook = lab::Workbook::current();
    print_hint(workbook, chosen_lab(workbook, lab_name_), report::Style::for_stream(STDOUT_FILENO));
    return Exit::pass;
  }

 private:
  std::optional<std::string> lab_name_;
};

const Registration kHintCommand("hint", Registration::Group::students,
                                "Give a lab's next hint, from a nudge to nearly the answer",
                                Registration::make<Hint>);

}  // namespace
}  // namespace clinic::cli
