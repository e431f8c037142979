#include "report/printed_text.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "engine/outcome.hpp"
#include "report/columns.hpp"
#include "support/text.hpp"

namespace clinic::report {
namespace {

constexpr std::string_view kMark = "  > ";

}  // namespace

std::string printed_text(std::string_view printed, std::size_t most_lines, const Style& style) {
  if (printed.empty()) return {};
  const auto lines = support::split_lines(printed.substr(0, engine::kPrintLimit));
  const std::size_t shown = std::min(lines.size(), most_lines);

  std::string text = fmt::format("  {}\n", style.bold("your kernel printed"));
  for (std::size_t i = 0; i < shown; ++i) {
    const std::string line = one_line(lines[i]);
    std::string_view rest = line;
    do {
      const std::string_view row = first_columns(rest, style.width - kMark.size());
      text += fmt::format("{}{}\n", style.dim(kMark), row);
      rest.remove_prefix(row.size());
    } while (!rest.empty());
  }
  if (shown < lines.size()) {
    text += fmt::format("  and more: these are the first {}.\n", support::counted(shown, "line"));
  } else if (printed.size() > engine::kPrintLimit) {
    text += fmt::format("  and more: these are the first {}.\n",
                        support::counted(engine::kPrintLimit, "byte"));
  }
  return text;
}

}  // namespace clinic::report
