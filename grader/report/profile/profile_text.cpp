#include <fmt/core.h>

#include <algorithm>

#include "compile/source.hpp"
#include "report/columns.hpp"
#include "report/profile/profile_outline.hpp"
#include "report/terminal.hpp"
#include "report/wording/speed_wording.hpp"
#include "support/text.hpp"

namespace clinic::report {
namespace {

constexpr std::ptrdiff_t kScreenRows = 24;
constexpr std::size_t kShortestName = 16;
constexpr double kLeastShare = 0.02;

std::string cut_to(const std::string& text, std::size_t columns) {
  return columns_of(text) <= columns ? text : std::string(first_columns(text, columns - 1)) + "…";
}

std::string joined(const std::vector<std::string>& parts) {
  std::string text;
  for (const std::string& part : parts) text += (text.empty() ? "" : "; ") + part;
  return text;
}

// Names are cut short, and if that leaves too little of them, the lesser columns go.
void fit_to(std::size_t width, Table& rows) {
  constexpr std::size_t kIndent = 2;
  const auto room = [&] {
    Table rest = rows;
    for (auto& row : rest) row[0].clear();
    return width - std::min(width, kIndent + columns_of(tabulate(rest).front()));
  };
  std::size_t longest = 0;
  for (const auto& row : rows) longest = std::max(longest, columns_of(row[0]));
  for (const char* heading : {"launches", "before"}) {
    const auto column = std::ranges::find(rows[0], heading) - rows[0].begin();
    if (room() >= std::min(longest, kShortestName) || column == std::ssize(rows[0])) continue;
    for (auto& row : rows) row.erase(row.begin() + column);
  }
  const std::size_t most = std::max(room(), kShortestName);
  for (auto& row : rows) row[0] = cut_to(one_line(row[0]), most);
}

std::string overview_text(const ProfileResult& result, std::size_t most_kernels,
                          const Style& style) {
  Table rows = overview_of(result);
  const auto count = std::ssize(result.profile.kernels);
  const auto shown = static_cast<std::ptrdiff_t>(most_kernels);
  if (count > shown + 1) {
    rows.erase(rows.begin() + 2 + shown, rows.begin() + 1 + count);
    std::ranges::fill(rows[1 + shown], "");
    rows[1 + shown][0] = fmt::format("and {} more", count - shown);
  }
  fit_to(style.width, rows);
  std::string text;
  for (std::string line : tabulate(rows)) {
    line.erase(line.find_last_not_of(' ') + 1);
    text += fmt::format("  {}\n", text.empty() ? style.dim(line) : line);
  }
  return text;
}

std::string code_at(const ProfileResult& result, const check::SourceLine& place) {
  const auto file = result.files.find(place.file);
  if (file == result.files.end()) return "";
  const compile::SourceText source(file->second.bytes);
  const std::vector<std::string_view> lines = support::split_lines(source.text());
  if (place.number < 1 || place.number > std::ssize(lines)) return "";
  return one_line(support::trim(lines[place.number - 1]));
}

// The dearest, in the file's order. The one that is blamed is always among them.
std::string lines_text(const ProfileResult& result, const cost::Bottleneck& bottleneck,
                       std::size_t most, const Style& style) {
  std::vector<const cost::LineProfile*> lines;
  for (const cost::LineProfile& line : bottleneck.kernel->lines) {
    if (line.line.number != 0 && (line.share >= kLeastShare || &line == bottleneck.line))
      lines.push_back(&line);
  }
  std::ranges::stable_sort(lines, std::greater(), [&](const auto* line) {
    return line == bottleneck.line ? 2 : line->share;
  });
  lines.resize(std::min(lines.size(), most));
  std::ranges::sort(lines);
  std::string text;
  for (const cost::LineProfile* line : lines) {
    const std::string lead =
        fmt::format("{:>4.0f}% {:>4} | ", 100 * line->share, line->line.number);
    const std::string code = cut_to(code_at(result, line->line), style.width - lead.size());
    const std::string remarks = joined(remarks_on(*line));
    const bool fits = lead.size() + columns_of(code) + 3 + remarks.size() <= style.width;
    text += style.dim(lead) + code;
    if (remarks.empty() || fits) {
      text += (remarks.empty() ? "" : "   " + style.warning(remarks)) + "\n";
    } else {
      text += fmt::format("\n{:{}}{}\n", "", lead.size(),
                          style.warning(cut_to(remarks, style.width - lead.size())));
    }
  }
  return text;
}

std::string labelled(const Note& note, const Style& style) {
  return style.paragraph(style.bold(padded(note.label, 6)) + " ", note.text);
}

std::string rung_text(const grade::Speed& speed) {
  const auto next = std::ranges::find_if(
      speed.rungs, [&](const lab::Rung& rung) { return !speed.reaches(rung); });
  const std::string text = times_text(speed.times()) + " times the reference's estimate";
  if (next == speed.rungs.end()) return text + ", which earns full marks.";
  const std::string time = duration_text(next->times * speed.reference);
  if (next->name.empty()) return fmt::format("{}. Points begin at {}.", text, time);
  return fmt::format("{}. The next rung is at {}: {}.", text, time, next->name);
}

}  // namespace

std::string to_text(const ProfileResult& result, const cost::KernelProfile* kernel,
                    const Style& style, const std::vector<NextStep>& steps) {
  // Every program copies its data in and out, so only in a lab can the host's calls take the blame.
  const cost::Bottleneck blamed = kernel != nullptr ? cost::bottleneck_of(*kernel)
                                  : result.call
                                      ? cost::bottleneck_of(result.profile)
                                      : cost::bottleneck_of(*kernels_by_cost(result).front());
  const std::string setting = result.call.value_or("") + (result.call && result.gpu ? ", " : "") +
                              (result.gpu ? "measured on " + *result.gpu : "");
  const std::string head =
      fmt::format("{}    {}", style.bold(one_line(result.title)), style.dim(one_line(setting)));

  std::string facts;
  std::string foot;
  for (const Note& note : diagnosis_of(result, blamed)) foot += labelled(note, style);
  if (blamed.kernel != nullptr) {
    facts = style.paragraph(
        "", fmt::format("{}{}: {}", blamed.kernel->name, sim::launch_text(blamed.kernel->shape),
                        joined(facts_of(*blamed.kernel))));
  }
  std::string changes = kernel == nullptr ? changes_of(result) : "";
  if (changes.empty() && blamed.kernel != nullptr) changes = changes_of(result, *blamed.kernel);
  if (!changes.empty()) foot += labelled({"now", changes}, style);
  if (result.speed) foot += labelled({"rung", rung_text(*result.speed)}, style);
  for (const std::string& note : notes_of(result)) foot += labelled({"note", note}, style);
  foot += steps_text(steps, style);

  std::size_t kernels = std::min<std::size_t>(result.profile.kernels.size(), kScreenRows);
  for (std::size_t lines = 6;; (kernels > lines ? kernels : lines) -= 1) {
    const std::string detail =
        blamed.kernel != nullptr
            ? facts + lines_text(result, blamed, lines, style)
            : fmt::format("{:>10} | {}\n", blamed.place().number,
                          cut_to(code_at(result, blamed.place()), style.width - 13));
    std::string text = fmt::format("{}\n{}\n{}\n{}", support::trim(head),
                                   overview_text(result, kernels, style), detail, foot);
    if (std::ranges::count(text, '\n') < kScreenRows || (kernels <= 1 && lines == 1)) return text;
  }
}

}  // namespace clinic::report
