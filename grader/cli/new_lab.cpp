#include <fmt/core.h>

#include "audit/scaffold.hpp"
#include "cli/command.hpp"
#include "lab/trust.hpp"
#include "support/files.hpp"
#include "support/text.hpp"

namespace clinic::cli {
namespace {

Exit run_new_lab(const Parse& parse) {
  std::string id;
  parse({{"ID", &id, "Two digits and a few words, as in 42-my-bug"}});

  const lab::Workbook workbook = lab::Workbook::current();
  const std::filesystem::path original = lab::Workbook::original().root();
  for (const std::filesystem::path& path : audit::scaffold(original, workbook.root(), id)) {
    fmt::print("made   {}\n", support::display_path(path));
  }
  lab::trust(workbook);
  fmt::print(
      "\nIt is a small lab that works. Change it into yours.\n\ncheck  {} audit {}\nread   {}\n",
      program_word(), id, support::display_path(original / "docs/writing-a-lab.md"));
  return Exit::pass;
}

const Registration kNewLabCommand("new-lab", Registration::Group::authors,
                                  "Start a new lab, from a small one that works", run_new_lab);

}  // namespace
}  // namespace clinic::cli
