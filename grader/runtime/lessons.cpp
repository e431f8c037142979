// Which of the workbook's lessons a finding is a case of.
#include "lab/lab.hpp"
#include "runtime/finding_log.hpp"

namespace clinic::runtime {
namespace {

using lab::Lesson;

using Lessons = std::vector<Lesson>;

Lessons lessons_of_race(const check::Finding& race) {
  const check::Site& a = race.sites.at(0);
  const check::Site& b = race.sites.at(1);
  const bool in_shared = sim::is_shared(race.element.value().address);
  const sim::Thread first = a.threads.value().id;
  const sim::Thread second = b.threads.value().id;
  const bool same_block = first.block == second.block;
  const bool same_warp = same_block && first.rank / sim::kWarpSize == second.rank / sim::kWarpSize;
  const bool stores = a.action == sim::Action::write && b.action == sim::Action::write;
  // Between warps, volatile is meant for a flag. No lab teaches flags, or the scope of atomics.
  if (race.fault == check::Fault::race_despite_volatile && !same_warp) return {};
  if (is_atomic(a.action.value()) && is_atomic(b.action.value())) return {};
  Lessons lessons;
  if (a.line != b.line) {
    lessons = {same_block ? Lesson::missing_barrier : Lesson::lost_update};
  } else if (stores) {
    return {Lesson::shared_slot};
  } else if (in_shared) {
    lessons = {Lesson::in_place_update, Lesson::lost_update};
  } else {
    lessons = {Lesson::lost_update, Lesson::in_place_update};
  }
  if (same_warp && in_shared) lessons.push_back(Lesson::warp_lockstep);
  return lessons;
}

// The likeliest comes first. Most faults are no lab's lesson.
Lessons lessons_of(const check::Finding& finding) {
  using enum check::Fault;
  const bool is_pitched = finding.allocation && finding.allocation->pitch != 0;
  const check::Element element = finding.element.value_or(check::Element{});
  switch (finding.fault) {
    case copy_outside: return {Lesson::copy_size};
    case missing_wait: return {Lesson::stream_order};
    case narrow_pitch: return {Lesson::row_pitch};
    case outside:
      if (element.freed || element.space == check::Space::none ||
          element.space == check::Space::local || element.variable_bytes == 0) {
        return {};
      }
      return {is_pitched ? Lesson::row_pitch : Lesson::bounds};
    case unwritten_memory: return {is_pitched ? Lesson::row_pitch : Lesson::unwritten};
    case barriers_differ: return {Lesson::divergent_barrier};
    case race_with_copy:
    case copy_not_awaited:
    case copy_not_committed:
    case copy_too_recent:
    case copy_behind_barrier: return {Lesson::async_copy};
    case race:
    case race_despite_shuffle:
    case race_despite_volatile: return lessons_of_race(finding);
    default: return {};
  }
}

}  // namespace

report::ProgramFinding with_labs(const check::Finding& finding) {
  report::ProgramFinding entry{finding};
  for (const lab::Lab* lab : lab::labs_that_teach(lessons_of(finding))) {
    entry.labs.push_back({lab->id, lab->title});
  }
  return entry;
}

}  // namespace clinic::runtime
