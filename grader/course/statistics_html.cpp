#include "course/statistics_html.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "course/total_outline.hpp"
#include "report/html.hpp"
#include "report/wording/speed_wording.hpp"
#include "support/text.hpp"

namespace clinic::course {
namespace {

using report::duration_text;
using report::escape_html;

constexpr std::size_t kMostRanked = 20;

double percent(int part, int whole) { return whole == 0 ? 0 : 100.0 * part / whole; }

std::string average(const Distribution& marks, double value) {
  return marks.scores.empty() ? "–" : fmt::format("{:.1f}", value);
}

std::string marks_cells(std::string_view name, const Distribution& marks) {
  return fmt::format("<tr><th>{}<td>{}<td>{}<td>{}<td>{}", escape_html(name), marks.scores.size(),
                     marks.missing, marks.not_graded, average(marks, marks.mean()));
}

std::string rate_cell(const CheckTally& tally) {
  const int ran = tally.passed + tally.failed;
  const std::string skipped =
      tally.skipped == 0 ? "" : fmt::format("<small>{} skipped</small>", tally.skipped);
  if (ran == 0) return "<td>–" + skipped;
  const std::string in_part =
      tally.in_part == 0 ? "" : fmt::format("<small>{} more in part</small>", tally.in_part);
  return fmt::format(R"(<td class="rate" style="--size:{:.0f}">{} of {}{}{})",
                     percent(tally.passed, ran), tally.passed, ran, in_part, skipped);
}

// Equal times, such as a team's, share a place.
std::string ranking_table(const Ranking& ranking, const std::string& lab,
                          std::span<const Row> rows) {
  const std::vector<Ranking::Entry>& entries = ranking.entries;
  const std::size_t shown = std::min(entries.size(), kMostRanked);
  std::string html;
  bool has_estimates = false;
  for (std::size_t i = 0, place = 1; i < shown; ++i) {
    const auto& [time, row, result] = entries[i];
    if (i > 0 && time > entries[i - 1].microseconds) place = i + 1;
    html += fmt::format(R"(<tr><td>{}<td data-row="{}" data-lab="{}"><button>{}</button><td>{})",
                        place, row, escape_html(lab), escape_html(label_of(*rows[row].student)),
                        duration_text(time));
    const std::optional<grade::Speed>& speed = result->speed;
    const std::optional<grade::Comparison<double>>& timed = result->microseconds;
    if (speed && timed && speed->launch == timed->launch) {
      html += "<td>" + duration_text(speed->estimate);
      has_estimates = true;
    }
  }
  html = fmt::format("<table><tr><th>place<th>student<th>measured{}{}</table>",
                     has_estimates ? "<th>H100 estimate" : "", html);
  if (shown == entries.size()) return html;
  return html + fmt::format(R"(<p class="muted">And {} more, of which the slowest takes {}.</p>)",
                            support::with_commas(entries.size() - shown),
                            duration_text(entries.back().microseconds));
}

}  // namespace

std::string averages_text(const Distribution& marks) {
  return fmt::format("mean {}, median {}", average(marks, marks.mean()),
                     average(marks, marks.median()));
}

// Zero and full marks have bars of their own, and those with no score stand apart.
std::string histogram_html(const Distribution& totals) {
  struct Bar {
    std::string label;
    const char* css = "";
    int count = 0;
  };
  std::vector<Bar> bars{{"0"}, {"&lt;10"}};
  for (int tens = 10; tens < 100; tens += 10) bars.push_back({fmt::format("{}+", tens)});
  bars.push_back({!totals.scores.empty() && totals.scores.back() > 100 ? "100+" : "100"});
  for (const double score : totals.scores) {
    ++bars[score == 0 ? 0 : static_cast<std::size_t>(std::min(score, 100.0) / 10) + 1].count;
  }
  bars.push_back({"missing", "apart muted", totals.missing});
  bars.push_back({"not graded", "apart warning", totals.not_graded});
  const int tallest = std::ranges::max(bars, {}, &Bar::count).count;
  std::string html;
  for (const auto& [label, css, count] : bars) {
    html += fmt::format(R"(<li class="{}">{}<i style="--size:{:.1f}"></i><small>{}</small>)", css,
                        count, percent(count, tallest), label);
  }
  return html;
}

std::string part_rows_html(const Statistics& statistics) {
  std::string html;
  for (const LabStatistics& lab : statistics.labs) {
    html += marks_cells(lab.lab->id, lab.marks);
    for (const CheckTally& tally : lab.checks) html += rate_cell(tally);
    html += '\n';
  }
  for (const auto& [part, marks] : statistics.other_parts) {
    const std::string about =
        part->name == kAddedPoints
            ? "points that staff added"
            : fmt::format("marked by staff, out of {}{}", format_score(part->out_of),
                          part->is_extra ? ", for extra credit" : "");
    html += fmt::format(R"({}<td class="muted" colspan="{}">{})",
                        marks_cells(title_of(*part), marks), lab::kChecks.size(), about);
  }
  return html;
}

std::string mistake_rows_html(const Statistics& statistics) {
  struct Mistake {
    std::string_view name;
    int count = 0;
    std::string labs;
  };
  std::map<check::Kind, Mistake> by_kind;
  for (const LabStatistics& lab : statistics.labs) {
    for (const auto& [kind, count] : lab.mistakes) {
      Mistake& mistake = by_kind.try_emplace(kind, Mistake{check::name_of(kind)}).first->second;
      mistake.count += count;
      mistake.labs += fmt::format(
          R"(<button value="{0} in {1}" title="{1}">lab {2}: {3}</button> )", mistake.name,
          escape_html(lab.lab->id), escape_html(lab::number_of(lab.lab->id)), count);
    }
  }
  std::vector<Mistake> mistakes;
  mistakes.reserve(by_kind.size());
  for (const auto& entry : by_kind) mistakes.push_back(entry.second);
  std::ranges::stable_sort(mistakes, std::greater(), &Mistake::count);
  std::string html;
  for (const auto& [name, count, labs] : mistakes) {
    html += fmt::format(R"(<tr><th><button value="{0}">{0}</button>)"
                        R"(<td class="rate" style="--size:{1:.0f}">{2}<td>{3})",
                        name, percent(count, mistakes.front().count), count, labs);
  }
  return html.empty() ? "<tr><td>None." : html;
}

std::string rankings_html(const Statistics& statistics, std::span<const Row> rows) {
  std::string html;
  for (const LabStatistics& lab : statistics.labs) {
    for (const auto& [setting, ranking] : lab.rankings) {
      const auto& [entries, reference] = ranking;
      const double median = (entries[(entries.size() - 1) / 2].microseconds +
                             entries[entries.size() / 2].microseconds) /
                            2;
      html += fmt::format(
          "<details><summary><b>{}</b> <small>{} on {}: fastest {}, median {}{}</small></summary>"
          "<p>Timed on <code>{}</code></p>{}</details>\n",
          escape_html(lab.lab->id), support::counted(entries.size(), "answer"),
          escape_html(setting.first), duration_text(entries.front().microseconds),
          duration_text(median), reference ? ", reference " + duration_text(*reference) : "",
          escape_html(setting.second), ranking_table(ranking, lab.lab->id, rows));
    }
  }
  if (html.empty()) return html;
  return R"(<section id="fastest"><h2>Fastest right answers <small>by measured time, which earns )"
         R"(no points</small></h2><p class="muted">Times are compared only within one launch on )"
         "one model of GPU. They vary from run to run, so close places can change.</p>" +
         html + "</section>\n";
}

}  // namespace clinic::course
