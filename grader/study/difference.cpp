#include "study/difference.hpp"

#include <fmt/core.h>

#include <cctype>

#include "compile/source.hpp"
#include "report/columns.hpp"
#include "support/error.hpp"
#include "support/files.hpp"
#include "support/process.hpp"
#include "support/text.hpp"

namespace clinic::study {

std::string difference(const compile::Source& from, const compile::Source& to,
                       const report::Style& style) {
  const support::TemporaryFolder folder;
  support::Words words{"diff", "-a", "-u", "-L", from.name, "-L", to.name};
  support::write_file(words.emplace_back(folder.path() / "from"),
                      compile::SourceText(from.bytes).text());
  support::write_file(words.emplace_back(folder.path() / "to"),
                      compile::SourceText(to.bytes).text());
  std::optional<support::Finished> diff;
  try {
    diff = support::run({words}, support::Errors::shown);
  } catch (const std::system_error&) {
    // The message below serves for a missing diff too.
  }
  if (!diff || diff->status > 1) {
    throw support::UserError(fmt::format(
        "cannot run diff. Install diffutils, or open {} beside {}.", from.name, to.name));
  }
  std::string text;
  for (const std::string_view line : support::split_lines(diff->out)) {
    text += diff_line(line, style) + '\n';
  }
  return text;
}

std::string diff_line(std::string_view line, const report::Style& style) {
  const std::string shown = report::one_line(line);
  if (line.starts_with('+')) return style.good(shown);
  if (line.starts_with('-')) return style.bad(shown);
  return line.starts_with('@') ? style.dim(shown) : shown;
}

std::string bare_code(std::string_view source) {
  std::string code = compile::SourceText(source).code();
  std::erase_if(code, [](unsigned char c) { return std::isspace(c) != 0; });
  return code;
}

}  // namespace clinic::study
