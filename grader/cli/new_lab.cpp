#include <fmt/core.h>

#include "audit/scaffold.hpp"
#include "cli/command.hpp"
#include "lab/workbook.hpp"
#include "support/files.hpp"
#include "support/text.hpp"

namespace clinic::cli {
namespace {

Exit run_new_lab(const Parse& parse) {
  std::string id;
  parse({{"ID", &id, "Two digits and a few words, as in 42-my-bug"}});

  const std::filesystem::path checkout = lab::Workbook::current().root();
  for (const std::filesystem::path& path : audit::scaffold(checkout, id)) {
    fmt::print("made   {}\n", support::display_path(path));
  }
  const auto build = std::filesystem::read_symlink("/proc/self/exe").parent_path();
  fmt::print(
      "\nIt is a small lab that works, listed in labs/meson.build. Change it into yours.\n\n"
      "build  ninja -C {}\ncheck  {} audit {}\nread   {}\n",
      support::shell_quote(support::display_path(build)), program_word(), id,
      support::display_path(checkout / "docs/writing-a-lab.md"));
  return Exit::pass;
}

const Registration kNewLabCommand("new-lab", Registration::Group::authors,
                                  "Start a new lab, from a small one that works", run_new_lab);

}  // namespace
}  // namespace clinic::cli
