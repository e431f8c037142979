#include "course/statistics.hpp"

#include <algorithm>
#include <numeric>

#include "course/total_outline.hpp"

namespace clinic::course {
namespace {

void count(Distribution& distribution, const Mark& mark) {
  if (mark.state == Mark::State::scored) distribution.scores.push_back(mark.score);
  if (mark.state == Mark::State::missing) ++distribution.missing;
  if (mark.state == Mark::State::not_graded) ++distribution.not_graded;
}

void count(LabStatistics& statistics, const LabMark& mark) {
  using Status = grade::CheckResult::Status;
  count(statistics.marks, mark);
  if (mark.record == nullptr || !mark.record->result.score) return;
  for (const grade::CheckResult& check : mark.record->result.checks) {
    auto& [passed, failed, skipped, in_part] =
        statistics.checks.at(static_cast<std::size_t>(check.check));
    ++(check.status == Status::passed ? passed : check.status == Status::failed ? failed : skipped);
    if (check.status == Status::failed && check.earned() > 0) ++in_part;
  }
  if (const auto mistake = mistake_of(mark)) ++statistics.mistakes[*mistake];
}

// The budget check can also fail for a wrong output, which is a finding of another kind.
bool is_right(const grade::Result& result) {
  if (result.verdict == grade::Verdict::pass) return true;
  for (const grade::CheckResult& check : result.checks) {
    if (check.status == grade::CheckResult::Status::failed && check.check != lab::Check::budget)
      return false;
  }
  for (const check::Finding& finding : result.findings) {
    if (finding.kind != check::Kind::budget) return false;
  }
  return result.verdict == grade::Verdict::fail;
}

void rank(LabStatistics& statistics, const LabMark& mark, std::size_t row) {
  if (mark.record == nullptr) return;
  const grade::Result& result = mark.record->result;
  if (!result.gpu || !result.microseconds || !is_right(result)) return;
  const auto& [launch, time, reference] = *result.microseconds;
  Ranking& ranking = statistics.rankings[{*result.gpu, launch}];
  ranking.entries.push_back({time, row, &result});
  if (reference && (!ranking.reference || reference < ranking.reference))
    ranking.reference = reference;
}

}  // namespace

double Distribution::mean() const {
  if (scores.empty()) return 0;
  return std::accumulate(scores.begin(), scores.end(), 0.0) / static_cast<double>(scores.size());
}

double Distribution::median() const {
  return scores.empty() ? 0 : (scores[(scores.size() - 1) / 2] + scores[scores.size() / 2]) / 2;
}

std::optional<check::Kind> mistake_of(const LabMark& mark) {
  if (mark.record == nullptr) return std::nullopt;
  const grade::Result& result = mark.record->result;
  if (!result.score || result.findings.empty()) return std::nullopt;
  return result.findings.front().kind;
}

Statistics statistics_of(Labs labs, std::span<const Row> rows) {
  Statistics statistics;
  for (const Row& row : rows) count(statistics.totals, row.total);
  std::ranges::sort(statistics.totals.scores);
  for (std::size_t i = 0; i < labs.size(); ++i) {
    LabStatistics& lab = statistics.labs.emplace_back(LabStatistics{labs[i]});
    for (const Row& row : rows) count(lab, row.labs[i]);
    std::ranges::sort(lab.marks.scores);
    for (std::size_t row = 0; row < rows.size(); ++row) rank(lab, rows[row].labs[i], row);
    for (auto& [setting, ranking] : lab.rankings) {
      std::ranges::stable_sort(ranking.entries, {}, &Ranking::Entry::microseconds);
    }
  }
  for (std::size_t i = 0; !rows.empty() && i < rows[0].other_parts.size(); ++i) {
    Distribution marks;
    for (const Row& row : rows) {
      if (!adds_no_points(row.other_parts[i])) count(marks, row.other_parts[i]);
    }
    std::ranges::sort(marks.scores);
    statistics.other_parts.emplace_back(&rows[0].other_parts[i], std::move(marks));
  }
  return statistics;
}

}  // namespace clinic::course
