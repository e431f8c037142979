#include "report/columns.hpp"

#include <algorithm>
#include <cstdlib>
#include <cwchar>

#include "support/text.hpp"
#include "support/utf8_locale.hpp"

namespace clinic::report {
namespace {

constexpr std::size_t kTabStop = 4;
constexpr std::size_t kColumnGap = 3;

struct Start {
  std::size_t bytes = 0;
  std::size_t columns = 0;
};

// The longest start of `text` that fits. A stray byte or a control character counts as one column.
Start start_within(std::string_view text, std::size_t columns) {
  const support::Utf8Locale locale;
  Start start;
  while (start.bytes < text.size()) {
    const std::string_view rest = text.substr(start.bytes);
    wchar_t character = 0;
    std::mbstate_t state{};
    const std::size_t length = std::mbrtowc(&character, rest.data(), rest.size(), &state);
    const bool valid = length != 0 && length <= rest.size();
    const std::size_t width = valid ? std::abs(::wcwidth(character)) : 1;
    if (start.columns + width > columns) break;
    start = {start.bytes + (valid ? length : 1), start.columns + width};
  }
  return start;
}

}  // namespace

std::size_t columns_of(std::string_view text) {
  return start_within(text, std::string_view::npos).columns;
}

std::string_view first_columns(std::string_view text, std::size_t columns) {
  return text.substr(0, start_within(text, columns).bytes);
}

std::string one_line(std::string_view text) {
  std::string safe = support::printable(text);
  std::ranges::replace(safe, '\n', ' ');
  const std::vector<std::string_view> parts = support::split(safe, '\t');
  std::string line(parts[0]);
  for (std::size_t i = 1; i < parts.size(); ++i) {
    line.append(kTabStop - columns_of(parts[i - 1]) % kTabStop, ' ').append(parts[i]);
  }
  return line;
}

std::string padded(std::string_view text, std::size_t columns) {
  return std::string(text).append(columns - std::min(columns, columns_of(text)), ' ');
}

std::vector<std::string> tabulate(const std::vector<std::vector<std::string>>& rows) {
  std::vector<std::size_t> widths;
  for (const auto& row : rows) {
    widths.resize(std::max(widths.size(), row.size()));
    for (std::size_t i = 0; i < row.size(); ++i) {
      widths[i] = std::max(widths[i], columns_of(one_line(row[i])));
    }
  }
  std::vector<std::string> lines;
  for (const auto& row : rows) {
    std::string& line = lines.emplace_back(padded(one_line(row.at(0)), widths[0]));
    for (std::size_t i = 1; i < row.size(); ++i) {
      const std::string cell = one_line(row[i]);
      line.append(kColumnGap + widths[i] - columns_of(cell), ' ').append(cell);
    }
  }
  return lines;
}

}  // namespace clinic::report
