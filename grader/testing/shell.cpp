#include "testing/shell.hpp"

#include "support/text.hpp"

namespace clinic::testing {

Ran run_shell(const std::string& command, const std::filesystem::path& folder) {
  const std::string script = "cd " + support::shell_quote(folder.string()) + " || exit\n" + command;
  return support::run({{"/bin/sh", "-c", script}}, support::Errors::apart);
}

}  // namespace clinic::testing
