// Which of the workbook's lessons a finding is a case of.
#include "lab/lab.hpp"
#include "runtime/finding_log.hpp"

namespace clinic::runtime {
namespace {

using lab::Lesson;

using Lessons = std::vector<Lesson>;

Lessons lessons_of_race(const check::Site& a, const check::Site& b, bool in_shared) {
  const sim::Thread first = a.threads.value().id;
  const sim::Thread second = b.threads.value().id;
  const bool same_block = first.block == second.block;
  const bool same_warp = same_block && first.rank / sim::kWarpSize == second.rank / sim::kWarpSize;
  const bool stores = a.action == sim::Action::write && b.action == sim::Action::write;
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

// The likeliest comes first.
Lessons lessons_of(const check::Finding& finding) {
  using check::Kind;
  const bool is_pitched = finding.allocation && finding.allocation->pitch != 0;
  if (finding.fault == check::Fault::narrow_pitch) return {Lesson::row_pitch};
  if (finding.fault == check::Fault::copy_outside) return {Lesson::bounds};
  if (finding.kind == Kind::uninitialized)
    return {is_pitched ? Lesson::row_pitch : Lesson::unwritten};
  if (finding.kind == Kind::divergent_barrier) return {Lesson::divergent_barrier};
  if (!finding.element) return {};
  if (finding.kind == Kind::out_of_bounds) return {is_pitched ? Lesson::row_pitch : Lesson::bounds};
  if (finding.kind != Kind::race) return {};
  return lessons_of_race(finding.sites[0], finding.sites[1],
                         sim::is_shared(finding.element->address));
}

}  // namespace

report::ProgramFinding with_labs(const check::Finding& finding) {
  report::ProgramFinding entry{finding};
  for (const lab::Lab* lab : lab::labs_that_teach(lessons_of(finding), finding.kind)) {
    entry.labs.push_back({lab->id, lab->title});
  }
  return entry;
}

}  // namespace clinic::runtime
