#include "course/marks.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "course/staff_marks.hpp"
#include "report/wording/wording.hpp"
#include "support/text.hpp"

namespace clinic::course {
namespace {

using State = Mark::State;
using Kind = Flag::Kind;

void take_off_lateness(LabMark& mark, const Policy& policy) {
  const auto& [is_late, days, is_past_cut_off, why] = mark.work->lateness;
  if (!is_late) return;
  const double penalty =
      is_past_cut_off ? 100
                      : std::min(100.0, policy.late_penalty + days * policy.late_penalty_per_day);
  const std::string when = is_past_cut_off ? "after the cut-off"
                           : policy.late_penalty_per_day > 0
                               ? support::counted(days, "day") + " late"
                               : "late";
  mark.remark = penalty == 0 ? "It came in late."
                             : fmt::format("It came in {}, which takes {}% off the grader's {}.",
                                           when, format_score(penalty), mark.score);
  mark.score *= 1 - penalty / 100;
}

LabMark mark_of(const Work& work, const lab::Lab& lab, const Records& records,
                const Policy& policy) {
  LabMark mark{{{State::not_graded}, lab.id}, &lab, &work};
  const auto record = records.find({lab.id, work.text->hash});
  if (record == records.end()) {
    mark.remark = "The grading stopped before it came to this file.";
    return mark;
  }
  mark.record = &record->second;
  const grade::Result& result = mark.record->result;
  if (result.verdict == grade::Verdict::not_graded || !result.score) return mark;
  mark.state = State::scored;
  mark.score = *result.score;
  take_off_lateness(mark, policy);
  return mark;
}

LabMark graded_mark(const Student& student, const lab::Lab& lab, const Records& records,
                    const Policy& policy) {
  const auto attempts = student.work.find(lab.id);
  if (attempts == student.work.end()) {
    const bool unread = !student.unread.empty();
    return {
        {{unread ? State::not_graded : State::missing},
         lab.id,
         unread ? fmt::format("It may be in {}, which could not be opened.", student.unread)
                : fmt::format("No source file of yours defines its kernel, {}.", lab.kernel.name)},
        &lab};
  }
  std::vector<LabMark> marks;
  for (const Work& work : attempts->second) marks.push_back(mark_of(work, lab, records, policy));
  // An attempt that is not graded may be the best, unless another has full marks.
  LabMark best = *std::ranges::max_element(marks, {}, [](const LabMark& mark) {
    return std::pair(mark.state == State::scored ? mark.score : 100, mark.state == State::scored);
  });
  if (marks.size() > 1 && best.state == State::scored) {
    best.remark = support::trim(
        fmt::format("This is the best of your {} attempts. {}", marks.size(), best.remark));
  }
  return best;
}

void flag_result(const LabMark& mark, std::vector<Flag>& flags) {
  const std::string by_hand = fmt::format("write scores: {{{}: N}} for this student.", mark.name);
  const std::string again = "Run the same command to try again, or " + by_hand;
  if (mark.record == nullptr) {
    if (mark.state != State::not_graded) return;
    flags.push_back({Kind::not_graded, mark.remark,
                     mark.work != nullptr ? again : "Ask for the file again, or " + by_hand,
                     mark.name});
    return;
  }
  const grade::Result& result = mark.record->result;
  if (mark.state == State::not_graded) {
    flags.push_back({Kind::not_graded, result.problem, again, mark.name});
  } else if (!result.problem.empty()) {
    flags.push_back({Kind::doubtful, "partly graded: " + result.problem, again, mark.name});
  }
  const auto on_gpu = std::ranges::find_if(result.findings, &check::Finding::gpu_only);
  if (on_gpu != result.findings.end()) {
    flags.push_back({Kind::gpu_only, report::title_of(*on_gpu),
                     "A student with no GPU could not have seen it. To waive it, " + by_hand,
                     mark.name});
  }
  if (const Lateness& lateness = mark.work->lateness; lateness.is_late) {
    flags.push_back({Kind::late, lateness.why,
                     lateness.why == kDecidedLate
                         ? "To undo it, remove late and days_late for this student."
                         : "To excuse it, write late: false or a later due for this student.",
                     mark.name, lateness.is_past_cut_off});
  }
}

void set_score(Part& part, std::optional<double> score) {
  part.state = score ? State::scored : State::excused;
  part.score = score.value_or(0);
  part.remark = score ? "The course's staff set this score." : "You are excused from this.";
}

void override_mark(LabMark& mark, const StudentPolicy& own, std::vector<Flag>& flags) {
  const std::string before = mark.text();
  set_score(mark, own.scores.at(mark.name));
  flags.push_back({Kind::overridden,
                   fmt::format("{} in place of {}{}{}", mark.text(), before,
                               own.note.empty() ? "" : ". ", own.note),
                   "To undo it, remove it from this student's scores.", mark.name});
}

Part staff_mark(const StaffPart& part, const Student& student, const Policy& policy,
                std::vector<Flag>& flags) {
  Part mark{{State::missing, 0, part.out_of}, part.name};
  const auto& scores = policy.of(student.id).scores;
  const bool has_a_score =
      std::ranges::any_of(scores, [](const auto& one) { return one.second > 0; });
  if (scores.contains(part.name)) {
    set_score(mark, scores.at(part.name));
  } else if (const auto id = id_among(part.marks, student)) {
    set_score(mark, part.marks.at(*id));
  } else if ((!student.work.empty() || has_a_score) && !policy.extra_credit.contains(part.name)) {
    mark.state = State::not_graded;
    mark.remark = "The course's staff have yet to mark this.";
    flags.push_back({Kind::not_graded, part.name + " has no mark yet",
                     fmt::format("Put it in the part's file of marks, or write scores: {{{}: N}} "
                                 "for this student.",
                                 part.name)});
  }
  return mark;
}

// Each part's `worth` comes as its weight, and leaves as its share of 100.
Mark total_of(std::span<Part* const> parts, const Policy& policy) {
  double weights = 0;
  for (Part* part : parts) {
    if (const auto extra = policy.extra_credit.find(part->name);
        extra != policy.extra_credit.end()) {
      part->is_extra = true;
      part->worth = extra->second;
    }
    if (part->state == State::excused) part->worth = 0;
    if (!part->is_extra) weights += part->worth;
  }
  if (weights == 0) return {State::excused};
  Mark total{State::missing};
  bool is_known = true;
  for (Part* part : parts) {
    if (!part->is_extra) part->worth *= 100 / weights;
    if (part->worth == 0) continue;
    is_known &= part->state != State::not_graded;
    if (part->state == State::scored) total = {State::scored, total.score + part->points()};
  }
  // Thirds that add up to 99.999... are full marks.
  total.score = std::round(total.score * 1e9) / 1e9;
  return is_known ? total : Mark{State::not_graded};
}

Row row_of(const Student& student, const Cohort& cohort, const Records& records,
           const Policy& policy, bool has_added_points) {
  Row row{.student = &student, .flags = student.flags};
  const StudentPolicy& own = policy.of(student.id);
  for (const lab::Lab* lab : cohort.labs) {
    LabMark& mark = row.labs.emplace_back(graded_mark(student, *lab, records, policy));
    mark.worth = policy.weight_of(*lab);
    own.scores.contains(lab->id) ? override_mark(mark, own, row.flags)
                                 : flag_result(mark, row.flags);
  }
  for (const StaffPart& part : policy.staff_parts) {
    row.other_parts.emplace_back(staff_mark(part, student, policy, row.flags)).worth = part.weight;
  }
  if (has_added_points) {
    const double points = own.extra_credit;
    row.other_parts.push_back({{State::scored, points, points > 0 ? points : 1},
                               kAddedPoints,
                               points > 0 ? "The course's staff added these points." : "",
                               points,
                               true});
  }
  std::vector<Part*> parts;
  for (LabMark& mark : row.labs) parts.push_back(&mark);
  for (Part& part : row.other_parts) parts.push_back(&part);
  row.total = total_of(parts, policy);
  std::ranges::stable_sort(row.flags, {}, &Flag::kind);
  return row;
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

std::string Mark::fraction() const {
  return state == State::scored ? text() + '/' + format_score(out_of) : text();
}

std::vector<const Part*> Row::parts() const {
  std::vector<const Part*> all;
  all.reserve(labs.size() + other_parts.size());
  for (const LabMark& mark : labs) all.push_back(&mark);
  for (const Part& part : other_parts) all.push_back(&part);
  return all;
}

std::string Row::status() const {
  const bool lacks_a_lab = std::ranges::any_of(
      parts(), [](const Part* part) { return part->state == State::missing && !part->is_extra; });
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
      earned += check.earned();
    }
    if (record.result.score) record.result.score = earned;
  }
}

std::vector<Row> mark(const Cohort& cohort, const Records& records, const Policy& policy) {
  const bool has_added_points = std::ranges::any_of(
      policy.students, [](const auto& student) { return student.second.extra_credit > 0; });
  std::vector<Row> rows;
  rows.reserve(cohort.students.size());
  for (const Student& student : cohort.students) {
    rows.push_back(row_of(student, cohort, records, policy, has_added_points));
  }
  return rows;
}

std::string format_score(double score) { return fmt::format("{}", std::round(score * 100) / 100); }

}  // namespace clinic::course
