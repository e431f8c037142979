#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <cstdio>

#include "cli/batch_arguments.hpp"
#include "course/grading.hpp"
#include "course/grading_process.hpp"
#include "course/jobs.hpp"
#include "course/listing.hpp"
#include "course/outputs.hpp"
#include "course/statistics.hpp"
#include "report/columns.hpp"
#include "report/style.hpp"
#include "support/error.hpp"
#include "support/files.hpp"
#include "support/parallel.hpp"
#include "support/resources.hpp"
#include "support/sandbox.hpp"
#include "support/text.hpp"

namespace clinic::cli {
namespace {

using course::Job;
using course::Store;
using support::counted;
using support::UserError;

// Every finished result is on disk already, so there is nothing to do but say so.
void say_how_to_resume(int signal) {
  constexpr std::string_view kMessage = "\nStopped. Run the same command to go on from here.\n";
  [[maybe_unused]] const ssize_t written = ::write(STDERR_FILENO, kMessage.data(), kMessage.size());
  std::signal(signal, SIG_DFL);
  std::raise(signal);
}

class Batch {
 public:
  Exit run(const Parse& parse) {
    parse(given_.options());
    given_.check();
    lab::require_every_lab();
    const auto shard = given_.shard ? course::Shard::parse(*given_.shard) : course::Shard();
    const lab::Workbook workbook = lab::Workbook::nearest();
    const course::Assignment assignment = course::read_assignment(given_.inputs(), workbook);
    const course::Cohort& cohort = assignment.cohort;
    if (given_.dry_run) {
      fmt::print("{}\n", course::listing_of(cohort));
      say(course::summary_of(cohort));
      if (given_.roster) say("Upload " + assignment.destination.description);
      return Exit::pass;
    }
    if (cohort.labs.empty() || cohort.students.empty()) {
      throw UserError(fmt::format(
          "no student's file in {} holds a lab's kernel. --dry-run lists what is there.",
          given_.download));
    }
    say(course::summary_of(cohort));
    if (assignment.settings.labs.empty()) {
      std::vector<std::string> ids;
      for (const lab::Lab* lab : cohort.labs) ids.push_back(lab->id);
      say(fmt::format("By what was handed in, the assignment is {}.", support::listed(ids)));
    }

    std::vector<Job> again;
    for (const std::string& name : given_.regrade) {
      std::ranges::copy(course::jobs_named(cohort, name), std::back_inserter(again));
    }
    const Store store(*given_.out, assignment.settings,
                      given_.shard ? Store::Access::shard : Store::Access::sole);
    if (!given_.shard) course::store_uploads(store, assignment, given_.threads());
    if (!assignment.settings.course_file && !exists(store.folder() / course::kCourseFile)) {
      store.write(course::kCourseFile, course::blank_policy(*cohort.labs.front()));
    }
    for (const Job& job : again) store.forget(job);

    std::vector<Job> jobs = course::jobs_of(cohort);
    std::erase_if(jobs, [&](const Job& job) { return !shard.has(job); });
    if (given_.slurm) return submit(store, jobs);
    if (!given_.merge) grade(workbook, store, jobs);
    return given_.shard ? Exit::pass : conclude(store, assignment, workbook, load(store, jobs));
  }

 private:
  void say(std::string_view text) const {
    fmt::print("{}", style_.paragraph("", text));
    std::fflush(stdout);
  }

  [[nodiscard]] course::Records load(const Store& store, std::span<const Job> jobs) const {
    std::optional<bool> gpu;
    if (has_gpu_ || given_.grading.backend() == grade::Backend::gpu) gpu = true;
    if (given_.grading.backend() == grade::Backend::sim) gpu = false;
    return course::load_records(store, jobs, gpu, given_.threads());
  }

  void require_confinement(const course::GradingProcess::Machine& machine,
                           std::span<const Job> jobs) const {
    const bool runs_host_code =
        std::ranges::any_of(jobs, [](const Job& job) { return job.lab->kernel.is_host(); });
    if (const std::string problem = support::sandbox_problem();
        runs_host_code && !problem.empty()) {
      throw UserError(problem);
    }
    if (!machine.compiler_problem.empty()) throw UserError(machine.compiler_problem);
    if (machine.confined || given_.allow_unconfined) return;
    throw UserError(
        "this system lacks Landlock, so a student's #include could copy any file that you can "
        "read, solutions too, into their feedback. Grade on Linux 5.13 or newer with Landlock on, "
        "or accept that with --allow-unconfined.");
  }

  void grade(const lab::Workbook& workbook, const Store& store, std::span<const Job> jobs) {
    course::GradingProcess grader(workbook, given_.grading.backend(), given_.memory_cap());
    std::vector<std::string> devices = grader.machine().gpus;
    has_gpu_ = !devices.empty();
    const std::vector<Job> left = course::pending(jobs, load(store, jobs));
    if (left.empty()) return say(fmt::format("Seed {}. Nothing new to grade.", store.seed()));
    require_confinement(grader.machine(), left);
    devices.emplace_back("the simulator");
    say(fmt::format("Seed {}. Grading {}{} on {}, {} at a time.", store.seed(),
                    left.size() < jobs.size() ? fmt::format("{} of ", left.size()) : "",
                    counted(jobs.size(), "distinct file"), support::listed(devices),
                    given_.threads()));
    if (given_.threads() < given_.jobs.value_or(support::usable_cores())) {
      say(fmt::format("No more at a time fit in {} MB of memory and the limit of {} open files.",
                      support::with_commas(given_.memory_cap() >> 20),
                      support::with_commas(support::raise_descriptor_limit())));
    }

    if (std::signal(SIGINT, say_how_to_resume) == SIG_IGN) std::signal(SIGINT, SIG_IGN);
    const auto one = [&](const grade::Request& request) { return grader.grade(request); };
    say(course::prove_machine(one, workbook, left, store.seed(), given_.threads())
            ? "This machine passes the solutions and fails the starters."
            : "This machine fails the starters. The workbook lacks solutions to try.");
    course::grade_jobs(one, store, left, has_gpu_, given_.threads());
  }

  [[nodiscard]] Exit submit(const Store& store, std::span<const Job> jobs) const {
    const std::size_t left = course::pending(jobs, load(store, jobs)).size();
    const course::SlurmPlan plan = given_.slurm_plan(left);
    const auto [array, merge] = course::submit(store.folder(), plan);
    say(
        fmt::format("Seed {}. Job {} grades {} in {}, and job {} then writes the results. Their "
                    "logs go to {}.",
                    store.seed(), array, counted(left, "distinct file"),
                    counted(plan.shards, "shard"), merge, (store.folder() / "slurm").string()));
    fmt::print("\nwatch  squeue --jobs {},{}\n", array, merge);
    return Exit::pass;
  }

  [[nodiscard]] Exit conclude(const Store& store, const course::Assignment& assignment,
                              const lab::Workbook& workbook, course::Records records) const {
    const auto missed = std::ranges::count_if(
        records, [](const auto& entry) { return entry.second.missed_the_gpu(); });
    if (missed != 0) {
      say(
          fmt::format("No GPU was free for {}, so the simulator graded alone. The same command "
                      "tries the GPU again.",
                      counted(missed, "distinct file")));
    }
    const std::vector<course::Row> rows = course::rows_of(assignment, records);
    const course::Outputs outputs =
        write_outputs(store, assignment, rows, workbook, given_.threads());

    if (!outputs.moved.empty()) {
      fmt::print("\n{} moved:\n", counted(outputs.moved.size(), "score"));
      for (const std::string& line : outputs.moved) fmt::print("  {}\n", line);
    }
    fmt::print("\nIn {}:\n", report::one_line(*given_.out));
    for (const auto& [name, purpose] : outputs.files) {
      fmt::print("{}", style_.paragraph(fmt::format("  {:<14}", name), purpose));
    }
    if (const std::string review = review_of(assignment.cohort, rows, style_); !review.empty()) {
      fmt::print(
          "\nTo review before you upload. A student's settings go under students: in {}.\n{}",
          report::one_line(assignment.settings.course_file.value_or(course::kCourseFile)), review);
    }
    const course::Distribution totals = course::statistics_of(assignment.cohort.labs, rows).totals;
    fmt::print(
        "\n{} scored, with a mean of {:.1f} and a median of {:.1f}; {} missing; {} not graded.\n",
        counted(totals.scores.size(), "student"), totals.mean(), totals.median(), totals.missing,
        totals.not_graded);
    const auto is_unjudged = [](const course::Row& row) {
      return std::ranges::count(row.parts(), course::Mark::State::not_graded,
                                &course::Mark::state) > 0;
    };
    if (std::ranges::none_of(rows, is_unjudged)) return Exit::pass;
    return Exit::not_graded;
  }

  BatchArguments given_;
  bool has_gpu_ = false;
  report::Style style_ = report::Style::for_stream(STDOUT_FILENO);
};

const Registration kBatchCommand("batch", Registration::Group::instructors,
                                 "Grade a class, from the LMS's download to grades and feedback",
                                 [](const Parse& parse) { return Batch().run(parse); });

}  // namespace
}  // namespace clinic::cli
