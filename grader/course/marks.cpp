#include "course/marks.hpp"

#include <fmt/core.h>

#include <algorithm>

#include <cmath>

#include "report/wording/wording.hpp"

namespace clinic::course {
namespace {

using State = Mark::State;
using Kind = Flag::Kind;

LabMark graded_mark(const Student& student, const lab::Lab& lab, const Records& records,
                    const Policy& policy) {
  LabMark mark{{State::not_graded}, &lab};
  const auto work = student.work.find(lab.id);
  if (work == student.work.end()) {
    if (student.unread.empty()) return {{State::missing}, &lab};
    mark.remark = fmt::format("It may be in {}, which could not be opened.", student.unread);
    return mark;
  }
  mark.work = &work->second;
  const auto record = records.find({lab.id, mark.work->text->hash});
  if (record == records.end()) {
    mark.remark = "The grading stopped before it came to this file.";
    return mark;
  }
  mark.record = &record->second;
  const grade::Result& result = mark.record->result;
  if (result.verdict == grade::Verdict::not_graded || !result.score) return mark;
  mark.state = State::scored;
  mark.score = *result.score;
  if (mark.work->late) {
    mark.score *= 1 - policy.late_penalty / 100;
    mark.remark = policy.late_penalty == 0
                      ? "It came in late."
                      : fmt::format("It came in late, which takes {}% off the grader's {}.",
                                    policy.late_penalty, *result.score);
  }
  return mark;
}

void flag_result(const LabMark& mark, std::vector<Flag>& flags) {
  const auto flag = [&](Kind kind, const std::string& text) {
    flags.push_back({kind, mark.lab->id + ": " + text});
  };
  if (mark.record == nullptr) {
    if (mark.state == State::not_graded) flag(Kind::not_graded, mark.remark);
    return;
  }
  const grade::Result& result = mark.record->result;
  if (mark.state == State::not_graded) {
    flag(Kind::not_graded, result.problem);
  } else if (!result.problem.empty()) {
    flag(Kind::doubtful, "partly graded: " + result.problem);
  }
  const auto on_gpu = std::ranges::find_if(result.findings, &check::Finding::gpu_only);
  if (on_gpu != result.findings.end()) flag(Kind::gpu_only, report::title_of(*on_gpu));
}

void override_mark(LabMark& mark, const StudentPolicy& own, std::vector<Flag>& flags) {
  const std::string before = mark.text();
  const std::optional<double> score = own.scores.at(mark.lab->id);
  mark.state = score ? State::scored : State::excused;
  mark.score = score.value_or(0);
  mark.remark = score ? "The course's staff set this score." : "You are excused from this lab.";
  flags.push_back(
      {Kind::overridden, fmt::format("{}: {} in place of {}{}{}", mark.lab->id, mark.text(), before,
                                     own.note.empty() ? "" : ". ", own.note)});
}

Mark total_of(std::span<const LabMark> marks, const Policy& policy) {
  double points = 0;
  double weights = 0;
  bool any_scored = false;
  for (const LabMark& mark : marks) {
    const double weight = policy.weight_of(*mark.lab);
    if (mark.state == State::excused || weight == 0) continue;
    if (mark.state == State::not_graded) return {State::not_graded};
    any_scored |= mark.state == State::scored;
    points += weight * mark.score;
    weights += weight;
  }
  if (weights == 0) return {State::excused};
  return any_scored ? Mark{State::scored, points / weights} : Mark{State::missing};
}

}  // namespace

std::string Mark::text() const {
  switch (state) {
    case State::scored: return format_score(score);
    case State::missing: return "missing";
    case State::not_graded: return "not-graded";
    case State::excused: break;
  }
  return "excused";
}

std::string Row::status() const {
  const bool lacks_a_lab = std::ranges::count(labs, State::missing, &Mark::state) > 0;
  std::string words = total.state != State::scored ? total.text()
                      : lacks_a_lab                ? "incomplete"
                                                   : "graded";
  for (const Flag& flag : flags) {
    if (!words.ends_with(name_of(flag.kind))) words += fmt::format(" {}", name_of(flag.kind));
  }
  return words;
}

void apply_check_weights(Records& records, const Policy& policy) {
  for (auto& [key, record] : records) {
    const auto weights = policy.check_weights.find(key.first);
    if (weights == policy.check_weights.end()) continue;
    int earned = 0;
    for (grade::CheckResult& check : record.result.checks) {
      check.points = weights->second.of(check.check);
      if (check.status == grade::CheckResult::Status::passed) earned += check.points;
    }
    if (record.result.score) record.result.score = earned;
  }
}

std::vector<Row> mark(const Cohort& cohort, const Records& records, const Policy& policy) {
  std::vector<Row> rows;
  for (const Student& student : cohort.students) {
    Row& row = rows.emplace_back(Row{.student = &student, .flags = student.flags});
    const StudentPolicy& own = policy.of(student.id);
    for (const lab::Lab* lab : cohort.labs) {
      LabMark& mark = row.labs.emplace_back(graded_mark(student, *lab, records, policy));
      own.scores.contains(lab->id) ? override_mark(mark, own, row.flags)
                                   : flag_result(mark, row.flags);
    }
    row.total = total_of(row.labs, policy);
    std::ranges::stable_sort(row.flags, {}, &Flag::kind);
  }
  return rows;
}

std::string format_score(double score) { return fmt::format("{}", std::round(score * 100) / 100); }

}  // namespace clinic::course
