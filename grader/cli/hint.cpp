#include <unistd.h>

#include "cli/command.hpp"
#include "cli/guidance.hpp"

namespace clinic::cli {
namespace {

Exit run_hint(const Parse& parse) {
  std::optional<std::string> lab_name;
  parse({{"LAB", &lab_name, "Its id, its number or its name. By default, the current lab"}});

  const lab::Workbook workbook = lab::Workbook::current();
  print_hint(workbook, chosen_lab(workbook, lab_name), report::Style::for_stream(STDOUT_FILENO));
  return Exit::pass;
}

const Registration kHintCommand("hint", Registration::Group::students,
                                "Give a lab's next hint, from a nudge to nearly the answer",
                                run_hint);

}  // namespace
}  // namespace clinic::cli
