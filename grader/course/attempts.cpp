#include "course/attempts.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "compile/source.hpp"
#include "course/ignoring.hpp"
#include "course/lateness.hpp"
#include "report/wording/wording.hpp"
#include "study/difference.hpp"
#include "support/text.hpp"

namespace clinic::course {
namespace {

struct Version {
  const Candidate* file;           // the likeliest with these bytes
  const Upload* first;             // where they came soonest
  Timing timing;                   // of that upload
  std::vector<std::string> names;  // of those bytes in the attempt of `file`
};

std::vector<Version> versions_of(std::span<const Candidate> files, const Policy& policy,
                                 const StudentPolicy& own) {
  const auto cost = [](const Timing& timing) {
    const Lateness& late = timing.lateness;
    return std::tuple(late.is_late, late.days, timing.doubt.has_value());
  };
  std::vector<Version> versions;
  for (const Candidate& file : files) {
    const Timing timing = timing_of(*file.upload, policy, own);
    // What came after the cut-off does not make an earlier copy the newest.
    const auto same = std::ranges::find_if(versions, [&](const Version& other) {
      return other.file->file->text == file.file->text &&
             other.timing.lateness.is_past_cut_off == timing.lateness.is_past_cut_off;
    });
    if (same == versions.end()) {
      versions.push_back({&file, file.upload, timing, {file.name}});
      continue;
    }
    if (file.attempt() == same->file->attempt()) same->names.push_back(file.name);
    if (cost(timing) < cost(same->timing)) *same = {same->file, file.upload, timing, same->names};
  }
  return versions;
}

// Whether only the student could say that `chosen` is meant, and not `other`.
bool is_rival(const Candidate& chosen, const Candidate& other) {
  if (other.is_starter || is_document(other.path) || !other.file->text->recognition.defines) {
    return false;
  }
  return chosen.is_starter ||
         (chosen.attempt() == other.attempt() && chosen.in_place == other.in_place);
}

Flag passed_over(const Version& best, std::span<const Version> others) {
  const Candidate& chosen = *best.file;
  Flag flag{.kind = Flag::Kind::duplicated};
  std::vector<std::string> names;
  for (const Version& other : others) {
    const bool is_older = other.file->attempt() < chosen.attempt();
    names.push_back(other.file->name + (is_older ? " of an earlier attempt" : ""));
    flag.is_guess |= is_rival(chosen, *other.file);
  }
  flag.text = fmt::format("graded {}, not {}", chosen.name, support::listed(names));
  // The routine ones share their words, so that a report says them once.
  flag.remedy = fmt::format(
      "To grade the next of them, write {} for this student.",
      ignore_setting(flag.is_guess ? best.names : std::vector<std::string>{"THE GRADED FILE"}));
  return flag;
}

void flag_file(const Candidate& file, const lab::Lab& lab, const std::string& solution,
               std::vector<Flag>& flags) {
  const Text& text = *file.file->text;
  const auto doubt = [&](const std::string& why) {
    flags.push_back({Flag::Kind::doubtful, why, kHowToMend});
  };
  if (const auto refusal = compile::refusal_of(text.bytes)) {
    return doubt(fmt::format("{} scores 0, since {}. The kernel wanted is {}", file.name,
                             report::title_of(*refusal), lab.kernel.name));
  }
  if (file.is_starter) {
    flags.push_back({Flag::Kind::unchanged, file.name + " is the starter",
                     "It is graded like any other. The student may have sent the wrong file."});
  }
  if (!solution.empty() && study::bare_code(text.bytes) == solution) {
    flags.push_back({Flag::Kind::same_as_solution,
                     file.name + " is the reference solution, but for any comments and spacing",
                     "Where the fix is short, honest answers match it too. No score is changed."});
  }
  if (is_document(file.path)) {
    doubt(file.name + " is graded as source, but is not named like it");
  } else if (!text.recognition.defines) {
    const std::vector<std::string> kernels = kernels_in(text.bytes);
    doubt(fmt::format("{} names the kernel {} but seems to define {}", file.name, lab.kernel.name,
                      kernels.empty() ? "none" : "only " + support::listed(kernels)));
  }
}

}  // namespace

std::vector<Work> choose_work(Student& student, const lab::Lab& lab,
                              std::span<const Candidate> files, const Policy& policy,
                              const StudentPolicy& own, const std::string& solution) {
  std::vector<Version> versions = versions_of(files, policy, own);
  std::vector<Flag> flags;
  const auto is_too_late = [](const Version& one) { return one.timing.lateness.is_past_cut_off; };
  if (!std::ranges::all_of(versions, is_too_late)) {
    for (const Version& version : versions) {
      if (!is_too_late(version)) continue;
      flags.push_back({Flag::Kind::duplicated,
                       fmt::format("{} is not graded: it was {}", version.file->name,
                                   version.timing.lateness.why),
                       "To accept it, write days_late: N or a later due for this student."});
    }
    std::erase_if(versions, is_too_late);
  }

  std::vector<Work> chosen;
  while (!versions.empty()) {
    const Version best = versions.front();
    const Candidate& file = *best.file;
    // With the best attempt counting, each has a choice of its own.
    const auto rest =
        std::stable_partition(versions.begin(), versions.end(), [&](const Version& other) {
          return !policy.best_attempt || other.file->attempt() == file.attempt() ||
                 is_document(other.file->path);
        });
    const std::span<const Version> others(versions.begin() + 1, rest);
    if (!others.empty()) flags.push_back(passed_over(best, others));
    if (best.timing.doubt) flags.push_back(*best.timing.doubt);
    flag_file(file, lab, solution, flags);
    chosen.push_back({.file = file.path,
                      .entry = file.upload->entry,
                      .text = file.file->text,
                      .lateness = best.timing.lateness,
                      .is_timed = best.first->time.has_value(),
                      .is_earlier = file.upload->download > 0});
    versions.erase(versions.begin(), rest);
  }
  for (Flag& flag : flags) {
    flag.lab = lab.id;
    student.flags.push_back(std::move(flag));
  }
  return chosen;
}

}  // namespace clinic::course
