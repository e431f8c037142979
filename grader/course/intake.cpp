#include "course/intake.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "course/attempts.hpp"
#include "course/enrolment.hpp"
#include "course/history.hpp"
#include "course/lateness.hpp"
#include "course/selection.hpp"
#include "study/difference.hpp"
#include "support/error.hpp"
#include "support/files.hpp"
#include "support/text.hpp"

namespace clinic::course {
namespace {

using Kind = Flag::Kind;

struct HandedIn {
  std::map<std::string, std::vector<std::string>> students;  // their labels, by lab id
  std::size_t submitters = 0;
};

// A copy of the workbook brings every lab's starter along, assigned or not.
HandedIn handed_in(const Cohort& cohort, std::span<const Candidates> all, bool count_starters) {
  HandedIn handed;
  for (std::size_t place = 0; place < all.size(); ++place) {
    bool any = false;
    for (const auto& [id, files] : all[place]) {
      const auto came_along = [](const Candidate& file) {
        return file.is_starter && (file.in_place || file.path.ends_with("starter.cu"));
      };
      if (!count_starters && std::ranges::all_of(files, came_along)) continue;
      handed.students[id].push_back(label_of(cohort.students[place]));
      any = true;
    }
    handed.submitters += any ? 1 : 0;
  }
  return handed;
}

void choose_labs(Cohort& cohort, std::span<const Candidates> all, const Policy& policy) {
  HandedIn handed = handed_in(cohort, all, false);
  if (handed.submitters == 0) handed = handed_in(cohort, all, true);
  std::erase_if(handed.students,
                [&](const auto& lab) { return policy.extra_credit.contains(lab.first); });
  std::string numbers;
  for (const auto& [id, students] : handed.students) {
    if (2 * students.size() < handed.submitters) continue;
    cohort.labs.push_back(&lab::find_lab(id));
    numbers += fmt::format("{},", lab::number_of(id));
  }
  for (const auto& [id, students] : handed.students) {
    if (2 * students.size() >= handed.submitters) continue;
    if (cohort.labs.empty()) {
      throw support::UserError(
          "no lab was handed in by half of the submitters. Name this assignment's with --labs.");
    }
    cohort.flags.push_back(
        {Kind::unassigned,
         fmt::format("it counts for no one, since only {} of {} handed it in: {}", students.size(),
                     support::counted(handed.submitters, "submitter"), some_of(students)),
         fmt::format("If it is part of this assignment, give --labs {}{}.", numbers,
                     lab::number_of(id)),
         id});
  }
}

// A file that is code but no lab's matters only to a student who lacks a lab.
void name_wanted_kernels(Student& student, const Cohort& cohort, const Candidates& candidates) {
  const auto wanted = [&](const std::string& superseded) {
    std::vector<std::string> kernels;
    for (const lab::Lab* lab : cohort.labs) {
      const auto files = candidates.find(lab->id);
      if (files == candidates.end() || files->second.front().is_starter || lab->id == superseded) {
        kernels.push_back(fmt::format("{} for {}", lab->kernel.name, lab->id));
      }
    }
    if (kernels.empty()) return std::string();
    return fmt::format(". The {} wanted: {}", kernels.size() > 1 ? "kernels" : "kernel",
                       some_of(kernels));
  };
  for (Flag& flag : student.flags) {
    if (flag.kind != Kind::unrecognised || !flag.is_guess) continue;
    const std::string kernels = wanted(flag.lab);
    flag.text += kernels;
    flag.is_guess = !kernels.empty();
    if (kernels.empty()) flag.remedy = "Nothing needs doing: every lab has its file.";
  }
  const bool has_files =
      !candidates.empty() || std::ranges::count(student.flags, Kind::unrecognised, &Flag::kind) > 0;
  const auto has_lab = [&](const lab::Lab* lab) { return candidates.contains(lab->id); };
  if (has_files && std::ranges::none_of(cohort.labs, has_lab) &&
      std::ranges::none_of(student.flags, &Flag::is_pressing)) {
    student.flags.push_back({Kind::doubtful,
                             "nothing that was handed in is for this assignment" + wanted(""),
                             kHowToMend});
  }
}

// Every total would be "excused".
void require_weight(const Cohort& cohort, const Policy& policy) {
  const auto counts = [&](const std::string& name, double weight) {
    return weight > 0 && !policy.extra_credit.contains(name);
  };
  if (cohort.labs.empty() ||
      std::ranges::any_of(
          cohort.labs,
          [&](const lab::Lab* lab) { return counts(lab->id, policy.weight_of(*lab)); }) ||
      std::ranges::any_of(policy.staff_parts,
                          [&](const StaffPart& part) { return counts(part.name, part.weight); })) {
    return;
  }
  throw support::UserError(
      "every part of this assignment is extra credit or has no weight, so there is no total. Give "
      "one a weight in the course file, or name another lab with --labs.");
}

void flag_strays(Cohort& cohort, std::span<const File* const> strays) {
  for (const File* stray : strays) {
    const bool plain = stray->problem.empty();
    cohort.flags.push_back(
        {.kind = Kind::unrecognised,
         .text = stray->path +
                 (plain ? ": its name does not say whose it is" : ": refused: " + stray->problem),
         .remedy = "If it is a student's work, name it as the download names the others.",
         .is_guess = stray->text || !plain});
  }
}

void flag_earlier_work(Cohort& cohort) {
  std::vector<std::string> students;
  for (const Student& student : cohort.students) {
    const auto is_earlier = [](const auto& lab) {
      return std::ranges::any_of(lab.second, &Work::is_earlier);
    };
    if (std::ranges::any_of(student.work, is_earlier)) students.push_back(label_of(student));
  }
  if (students.empty()) return;
  cohort.flags.push_back(
      {.kind = Kind::earlier,
       .text = "work from an earlier download stands for " + some_of(students),
       .remedy = "If this download should take the place of the earlier ones, add --replace.",
       .is_guess = true});
}

}  // namespace

Cohort build_cohort(Lms lms, Layout::Sorted& download, const Roster& roster, const Policy& policy,
                    const lab::Workbook& workbook, std::vector<const lab::Lab*> labs) {
  Cohort cohort{.lms = lms, .labs = std::move(labs), .flags = roster.flags};
  flag_strays(cohort, download.strays);
  const std::vector<Uploads> owned = enrol(cohort, download.uploads, roster, policy);
  if (const auto unchanged = History::drop_repeats(download.uploads); !unchanged.empty()) {
    cohort.flags.push_back(
        {Kind::doubtful,
         "the worksheet has a later time than before for the very same files, which keep the "
         "earlier one: " +
             some_of(unchanged),
         "If the download is older than the worksheet, download the submissions again. If the "
         "earlier worksheet was out of date, give a whole download with --replace."});
  }

  const std::vector<const lab::Lab*> known = workbook.labs();
  std::vector<Candidates> candidates;
  for (Student& student : cohort.students) {
    candidates.push_back(choose_candidates(owned[candidates.size()].all,
                                           policy.of(student.id).ignore, known, workbook, student));
  }
  if (cohort.labs.empty()) choose_labs(cohort, candidates, policy);
  for (const lab::Lab* lab : known) {
    if (!policy.extra_credit.contains(lab->id) || std::ranges::count(cohort.labs, lab) > 0)
      continue;
    cohort.labs.insert(std::ranges::upper_bound(cohort.labs, lab->id, {}, &lab::Lab::id), lab);
  }

  require_weight(cohort, policy);

  std::map<std::string, std::string> solutions;
  for (const lab::Lab* lab : cohort.labs) {
    const std::filesystem::path path = workbook.solution(*lab);
    solutions[lab->id] = exists(path) ? study::bare_code(support::read_file(path)) : "";
  }
  for (std::size_t place = 0; place < cohort.students.size(); ++place) {
    Student& student = cohort.students[place];
    name_wanted_kernels(student, cohort, candidates[place]);
    const StudentPolicy own = with_days_placed(policy.of(student.id), owned[place].all, policy);
    for (const auto& [id, files] : candidates[place]) {
      if (!solutions.contains(id)) {
        student.set_aside += files.size();
        continue;
      }
      student.work[id] =
          choose_work(student, lab::find_lab(id), files, policy, own, solutions.at(id));
      for (Work& work : student.work[id]) {
        work.is_partners = std::ranges::count(owned[place].partners, work.entry) > 0;
      }
    }
  }
  flag_earlier_work(cohort);
  return cohort;
}

}  // namespace clinic::course
