#include "report/profile/shaded_source.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "compile/source.hpp"
#include "report/html.hpp"
#include "report/wording/speed_wording.hpp"
#include "support/text.hpp"

namespace clinic::report {
namespace {

using cost::LineProfile;

constexpr std::size_t kMostShaded = 300;  // lines of one file
constexpr int kSurroundingLines = 8;
constexpr double kLeastShown = 0.005;

// An `<li>` with those attributes. `code` is HTML.
std::string shaded_line(std::string_view attributes, std::string_view code,
                        const LineProfile& line) {
  std::string remarks;
  for (const std::string& remark : remarks_on(line)) {
    remarks += (remarks.empty() ? "" : "; ") + escape_html(remark);
  }
  return fmt::format(R"(<li {} style="--share:{:.3f}"><div><b>{}</b><span>{}</span>{}</div></li>)",
                     attributes, line.share,
                     line.share < kLeastShown ? "" : fmt::format("{:.0f}%", 100 * line.share), code,
                     remarks.empty() ? "" : "<small>" + remarks + "</small>");
}

// Adds a line, and its neighbours as far as they seem to be of the same function.
void add_surroundings(std::set<int>& shown, const std::vector<std::string_view>& code, int number) {
  const auto opens = [&](int at) {
    return support::contains(code[at - 1], "__global__") ||
           support::contains(code[at - 1], "__device__");
  };
  const auto is_last = [&](int at) {
    return at == 0 || at == std::ssize(code) || code[at - 1].starts_with('}') || opens(at + 1);
  };
  int first = number;
  int last = number;
  while (number - first < kSurroundingLines && !is_last(first - 1)) --first;
  while (last - number < kSurroundingLines && !is_last(last)) ++last;
  for (int at = first; at <= last; ++at) shown.insert(at);
}

// `lines` are all of one file. Those that it cannot show are added to `unplaced`.
std::string shaded_file(std::string_view bytes, std::vector<const LineProfile*> lines,
                        std::vector<const LineProfile*>& unplaced) {
  const compile::SourceText source(bytes);
  const std::vector<std::string_view> code = support::split_lines(source.text());
  std::ranges::stable_sort(lines, std::greater(), &LineProfile::share);
  std::map<int, const LineProfile*> costs;
  std::set<int> shown;
  std::size_t left_out = 0;
  for (const LineProfile* line : lines) {
    const int number = line->line.number;
    if (number < 1 || number > std::ssize(code)) {
      unplaced.push_back(line);
      continue;
    }
    costs[number] = line;
    if (shown.size() < kMostShaded) add_surroundings(shown, code, number);
    if (!shown.contains(number)) ++left_out;
  }
  if (shown.empty()) return "";
  std::string html = R"(<ol class="source">)";
  for (const int number : shown) {
    const bool follows_gap = number != *shown.begin() && !shown.contains(number - 1);
    html += shaded_line(
        fmt::format(R"(value="{}"{})", number, follows_gap ? R"( class="gap")" : ""),
        code_html(code[number - 1]), costs.contains(number) ? *costs[number] : LineProfile{});
  }
  html += "</ol>\n";
  if (left_out == 0) return html;
  return html + fmt::format(R"(<p class="muted">Left out: {} with a smaller share.</p>)",
                            support::counted(left_out, "line"));
}

}  // namespace

std::string shaded_source(const ProfileResult& result, const cost::KernelProfile& kernel) {
  std::map<std::string, std::vector<const LineProfile*>> by_file;
  std::vector<const LineProfile*> unplaced;
  for (const LineProfile& line : kernel.lines) {
    (result.files.contains(line.line.file) ? by_file[line.line.file] : unplaced).push_back(&line);
  }
  std::string html;
  for (const auto& [key, lines] : by_file) {
    const auto& [name, bytes] = result.files.at(key);
    const std::string listing = shaded_file(bytes, lines, unplaced);
    if (listing.empty()) continue;
    html += fmt::format("<h3>{} <small>with each line's share of the estimate</small></h3>{}",
                        escape_html(name), listing);
  }
  LineProfile rest;
  for (const LineProfile* line : unplaced) {
    rest.share += line->share;
    rest.ways = std::max(rest.ways, line->ways);
    for (const cost::Count& count : cost::kCounts)
      rest.counts.*count.value += line->counts.*count.value;
  }
  if (rest.share < kLeastShown) return html;
  return html + fmt::format(R"(<ol class="source">{}</ol>)",
                            shaded_line(R"(class="unplaced")", "on no line of your source", rest));
}

}  // namespace clinic::report
