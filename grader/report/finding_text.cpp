#include "report/finding_text.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>
#include <utility>

#include "compile/source.hpp"
#include "report/columns.hpp"
#include "report/wording/wording.hpp"
#include "support/text.hpp"

namespace clinic::report {
namespace {

constexpr std::size_t kNumberColumns = 6;

std::string heading(const check::Finding& finding, std::string_view file, const Style& style) {
  const std::string line = finding.line() ? fmt::format(":{}", *finding.line()) : "";
  return fmt::format("{} {}\n", style.bold(fmt::format("{}{}:", one_line(file), line)),
                     style.bad(one_line(title_of(finding))));
}

std::string clipped(std::string_view line, std::size_t room) {
  if (columns_of(line) <= room) return std::string(line);
  return std::string(first_columns(line, room - 3)) + "...";
}

std::string quotation(const check::Finding& finding, std::string_view bytes, const Style& style) {
  const compile::SourceText source(bytes);
  const std::vector<std::string_view> listing = support::split_lines(source.text());
  const std::vector<int> others = finding.other_lines();
  std::set<int> numbers(others.begin(), others.end());
  if (finding.line()) numbers.insert(*finding.line());
  std::erase_if(numbers, [&](int number) { return number < 1 || number > std::ssize(listing); });

  std::vector<std::pair<int, std::string>> lines;
  std::size_t indent = std::string::npos;
  for (const int number : numbers) {
    std::string line = one_line(listing[number - 1]);
    line.erase(line.find_last_not_of(' ') + 1);
    indent = std::min(indent, line.find_first_not_of(' '));
    lines.emplace_back(number, std::move(line));
  }

  std::string text;
  for (const auto& [number, line] : lines) {
    const std::string margin = fmt::format("{:>{}} |", number, kNumberColumns);
    const std::string_view code = std::string_view(line).substr(std::min(indent, line.size()));
    text +=
        fmt::format("{} {}\n", style.dim(margin), clipped(code, style.width - margin.size() - 1));
  }
  return text;
}

std::string frequency(const check::Finding& finding) {
  const std::string times = finding.count > 1 ? " " + support::counted(finding.count, "time") : "";
  const std::string where = finding.case_id.empty() ? "" : " in case " + one_line(finding.case_id);
  return times.empty() && where.empty() ? "" : fmt::format("Seen{}{}.", times, where);
}

}  // namespace

std::string finding_text(const check::Finding& finding, std::string_view file,
                         std::string_view source, const Style& style) {
  std::string text = heading(finding, file, style) + quotation(finding, source, style);
  const std::string explanation = wording_of(finding).explanation;
  if (!explanation.empty()) text += style.paragraph("  ", explanation);
  if (const std::string seen = frequency(finding); !seen.empty()) {
    text += fmt::format("  {}\n", style.dim(seen));
  }
  if (finding.gpu_only) {
    text += style.paragraph("  " + style.warning("GPU only:") + " ",
                            "the simulator cannot show this, so a grade with no GPU may differ.");
  }
  return text;
}

}  // namespace clinic::report
