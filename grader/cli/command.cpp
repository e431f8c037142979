#include "cli/command.hpp"

#include <fmt/core.h>

#include <array>
#include <cerrno>
#include <map>

#include "support/error.hpp"
#include "support/files.hpp"
#include "support/text.hpp"

namespace clinic::cli {
namespace {

using Group = Registration::Group;

constexpr std::array<std::pair<Group, const char*>, 4> kHeadings{{
    {Group::students, "For students"},
    {Group::instructors, "For instructors"},
    {Group::authors, "For authors of labs"},
    {Group::machine, "For this machine"},
}};

std::map<std::string_view, const Registration*>& commands() {
  static std::map<std::string_view, const Registration*> by_name;
  return by_name;
}

}  // namespace

Registration::Registration(const char* name, Group group, const char* summary,
                           Exit (*run)(const Parse&)) noexcept
    : name(name), group(group), summary(summary), run(run) {
  commands()[name] = this;
}

std::string overview(const report::Style& style) {
  std::string text = fmt::format(
      "Kernel Clinic: CUDA labs, and a grader that names the bug.\n\n"
      "Usage: {} COMMAND [ARGUMENTS]\n",
      program_word());
  for (const auto& [group, heading] : kHeadings) {
    std::string lines;
    for (const auto& [name, command] : commands()) {
      if (command->group != group) continue;
      lines += style.paragraph(fmt::format("  {:<11} ", name), command->summary);
    }
    if (!lines.empty()) text += fmt::format("\n{}\n{}", style.bold(heading), lines);
  }
  return text +
         "\nAdd --help to a command for its options. --version gives the version.\n"
         "Exit status: 0 pass, 1 fail, 2 wrong usage or set-up, 3 not graded.\n";
}

const Registration& find_command(std::string_view name) {
  if (commands().contains(name)) return *commands().at(name);
  std::vector<std::string> names;
  for (const auto& entry : commands()) names.emplace_back(entry.first);
  const auto near = support::nearest(name, names);
  throw support::UserError(
      fmt::format("there is no command '{}'. {}", name,
                  near ? fmt::format("Did you mean {}?", *near)
                       : fmt::format("For a list, run: {} --help", program_word())));
}

std::string program_word() {
  const std::string typed = program_invocation_name;
  if (!typed.starts_with('/')) return support::shell_quote(typed);
  const std::string path = support::display_path(typed);
  return support::shell_quote(path.find('/') == std::string::npos ? "./" + path : path);
}

}  // namespace clinic::cli
