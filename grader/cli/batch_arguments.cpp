#include "cli/batch_arguments.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "course/grading_process.hpp"
#include "course/intake.hpp"
#include "support/error.hpp"
#include "support/files.hpp"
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

std::vector<const lab::Lab*> labs_named(const std::vector<std::string>& lists,
                                        const lab::Workbook& workbook) {
  const std::vector<const lab::Lab*> present = workbook.labs();
  std::vector<const lab::Lab*> named;
  for (const std::string& list : lists) {
    for (const std::string_view name : support::split(list, ',')) {
      const lab::Lab* lab = &lab::find_lab(support::trim(name));
      if (std::ranges::count(present, lab) == 0) {
        throw UserError(
            fmt::format("this workbook lacks {}. Run the batch in one that has it.", lab->id));
      }
      if (std::ranges::count(named, lab) == 0) named.push_back(lab);
    }
  }
  std::ranges::sort(named, {}, &lab::Lab::id);
  return named;
}

}  // namespace

std::vector<Option> BatchArguments::options() {
  return {
      {"DOWNLOAD", &download, "The LMS's zip, or a folder with one for each student"},
      {"--out", &out, "The folder for results. The same command resumes in it", "DIR"},
      {"--roster", &roster, "The LMS's gradebook, or any table with a student_id column", "CSV"},
      {"--column", &column, "The gradebook's column to fill in, where it has several", "TITLE"},
      {"--labs", &labs, "This assignment's labs, as in 1,2,5. By default, those handed in", "LABS"},
      {"--course", &course, "Weights, lateness and overrides. By default, DIR/course.yaml", "FILE"},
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

course::SavedSettings BatchArguments::saved_settings() const {
  course::SavedSettings saved = out ? course::read_saved_settings(*out) : course::SavedSettings();
  if (grading.seed) saved.seed = grading.seed;
  if (course) saved.course_file = fs::absolute(*course).lexically_normal();
  return saved;
}

course::Assignment BatchArguments::read(const lab::Workbook& workbook) const {
  const std::vector<const lab::Lab*> assigned = labs_named(labs, workbook);
  course::Assignment assignment;
  std::optional<fs::path> policy = saved_settings().course_file;
  if (!policy && out && fs::exists(fs::path(*out) / course::kCourseFile)) {
    policy = fs::path(*out) / course::kCourseFile;
  }
  if (policy) {
    assignment.policy = course::parse_policy(support::read_file(*policy, course::kLargestRoster),
                                             support::display_path(*policy));
  }
  const std::string table = roster ? support::read_file(*roster, course::kLargestRoster + 1) : "";

  const auto files = course::read_download(download, out.value_or(""), workbook.labs());
  const course::Layout layout(files, !fs::is_directory(download));
  if (roster) assignment.roster = course::parse_roster(table, *roster, layout.lms());
  assignment.destination = course::destination_in(assignment.roster, column);
  assignment.cohort =
      course::build_cohort(layout, assignment.roster, assignment.policy, workbook, assigned);
  return assignment;
}

course::SlurmPlan BatchArguments::slurm_plan(std::size_t pending) const {
  course::SlurmPlan plan{
      .command = {fs::read_symlink("/proc/self/exe"), "batch", fs::absolute(download),
                  "--out=" + *out, "--backend=" + grading.backend_name},
      .shards = static_cast<unsigned>(
          shards.value_or(std::clamp<std::size_t>((pending + 199) / 200, 1, 16))),
      .cores = jobs,
      .needs_gpu = grading.backend() == grade::Backend::gpu,
      .sbatch_options = sbatch};
  if (roster) plan.command.push_back("--roster=" + *roster);
  if (column) plan.command.push_back("--column=" + *column);
  for (const std::string& list : labs) plan.command.push_back("--labs=" + list);
  if (memory) plan.command.push_back(fmt::format("--memory={}", *memory));
  if (allow_unconfined) plan.command.emplace_back("--allow-unconfined");
  return plan;
}

}  // namespace clinic::cli
