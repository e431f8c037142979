#include "cli/batch_arguments.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "course/grading_process.hpp"
#include "support/error.hpp"
#include "support/installation.hpp"
#include "support/parallel.hpp"
#include "support/resources.hpp"
#include "support/text.hpp"

namespace clinic::cli {
namespace fs = std::filesystem;
namespace {

using support::UserError;

constexpr std::uint64_t kMostJobs = 1000;  // Slurm's default for the size of an array, too.
constexpr std::uint64_t kLeastMemory = 256;
constexpr std::uint64_t kMostMemory = 100'000'000;

std::vector<std::string> ids_of(const std::vector<std::string>& lists) {
  std::set<std::string> ids;
  for (const std::string& list : lists) {
    for (const std::string_view name : support::split(list, ',')) {
      ids.insert(lab::find_lab(support::trim(name)).id);
    }
  }
  return {ids.begin(), ids.end()};
}

}  // namespace

std::vector<Option> BatchArguments::options() {
  return {
      {"DOWNLOAD", &download, "The LMS's zip, or a folder with one for each student"},
      {"--out", &out, "The folder for results. The same command resumes in it", "DIR"},
      {"--roster", &roster, "The LMS's gradebook, or any table with a student_id column", "CSV"},
      {"--column", &column, "The gradebook's column to fill in, where it has several", "TITLE"},
      {"--points", &points, "That column's maximum, where the gradebook gives none", "N"},
      {"--labs", &labs, "This assignment's, as in 1,2,5. By default, what half handed in", "LABS"},
      {"--course", &course, "Weights, lateness and overrides. By default, DIR/course.yaml", "FILE"},
      {"--replace", &replace, "Forget the work that only earlier downloads held"},
      {"--similarity", &similarity, "Also lay out the sources for JPlag, MOSS and Dolos"},
      {"--dry-run", &dry_run, "List what would be graded for whom, and write nothing"},
      {"--regrade", &regrade, "Grade a student, a lab or all again, though unchanged", "WHAT"},
      grading.backend_option(),
      grading.seed_option(),
      {"--jobs", &jobs, "Files to grade at once. By default, one for each core", "N"},
      {"--memory", &memory, "The most to take. By default, 3/4 of the machine's or cgroup's", "MB"},
      {"--allow-unconfined", &allow_unconfined, "Go on where the compiler cannot be confined"},
      {"--slurm", &slurm, "Submit the work to Slurm, as shards and a merge"},
      {"--shards", &shards, "With --slurm. By default, one for each 200 files, up to 16", "N"},
      {"--sbatch", &sbatch, "Passed to sbatch, as in --sbatch=--partition=gpu", "OPTION"},
      {"--shard", &shard, "Grade only part I of N, counted from 0, and write no reports", "I/N"},
      {"--merge", &merge, "Write the reports from stored results, and grade nothing"},
  };
}

void BatchArguments::check() const {
  if (!out && !dry_run) throw UserError("say where the results go, as in --out results");
  if (int{dry_run} + int{slurm} + int{shard.has_value()} + int{merge} > 1) {
    throw UserError("give only one of --dry-run, --slurm, --shard and --merge.");
  }
  if (!slurm && (shards || !sbatch.empty())) throw UserError("--shards and --sbatch need --slurm.");
  if (!regrade.empty() && (shard || merge)) {
    throw UserError("--regrade goes with a whole batch, or with --slurm.");
  }
  for (const auto& count : {jobs, shards}) {
    if (!count || (*count >= 1 && *count <= kMostJobs)) continue;
    throw UserError(fmt::format("--jobs and --shards take a number from 1 to {}.", kMostJobs));
  }
  if (points == 0U) throw UserError("--points is the column's maximum, so it is 1 or more.");
  if (memory && (*memory < kLeastMemory || *memory > kMostMemory)) {
    throw UserError(fmt::format("--memory counts MB, from {} to {}.", kLeastMemory, kMostMemory));
  }
  std::error_code absent;
  if (out && fs::equivalent(download, *out, absent)) {
    throw UserError("the results would mix with the students' files. Choose another --out.");
  }
}

std::uint64_t BatchArguments::memory_cap() const {
  return memory ? *memory << 20 : support::usable_memory() / 4 * 3;
}

unsigned BatchArguments::threads() const {
  return std::min<std::uint64_t>(
      jobs.value_or(support::usable_cores()),
      course::jobs_that_fit(memory_cap(), support::raise_descriptor_limit()));
}

course::Inputs BatchArguments::inputs() const {
  course::SavedSettings given{.seed = grading.seed,
                              .labs = ids_of(labs),
                              .column = column,
                              .points = points,
                              .similarity = similarity};
  if (course) given.course_file = fs::absolute(*course).lexically_normal();
  return {download, out.value_or(""), roster, given, replace};
}

course::SlurmPlan BatchArguments::slurm_plan(std::size_t pending) const {
  course::SlurmPlan plan{.command = {support::own_program(), "batch", fs::absolute(download),
                                     "--out=" + *out, "--backend=" + grading.backend_name},
                         .shards = static_cast<unsigned>(shards.value_or(
                             std::clamp<std::size_t>((pending + 199) / 200, 1, 16))),
                         .cores = jobs,
                         .needs_gpu = grading.backend() == grade::Backend::gpu,
                         .sbatch_options = sbatch};
  if (roster) plan.command.push_back("--roster=" + *roster);
  if (memory) plan.command.push_back(fmt::format("--memory={}", *memory));
  if (allow_unconfined) plan.command.emplace_back("--allow-unconfined");
  return plan;
}

}  // namespace clinic::cli
