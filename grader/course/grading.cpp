#include "course/grading.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <chrono>
#include <cmath>
#include <cstdio>
#include <mutex>

#include "report/wording/wording.hpp"
#include "support/dates.hpp"
#include "support/error.hpp"
#include "support/parallel.hpp"
#include "support/text.hpp"

namespace clinic::course {
namespace {

struct Proof {
  const lab::Lab* lab;
  compile::Source source;
  bool must_pass;
};

void prove(const GradeOne& grade, const Proof& proof, std::uint64_t seed, unsigned threads) {
  const grade::Result result =
      grade({.lab = proof.lab, .source = proof.source, .seed = seed, .threads = threads});
  // A compiler that rejects everything fails a starter too.
  const bool compiles =
      std::ranges::count(result.findings, check::Kind::compile_error, &check::Finding::kind) == 0;
  if (compiles &&
      result.verdict == (proof.must_pass ? grade::Verdict::pass : grade::Verdict::fail)) {
    return;
  }
  const std::string outcome = !result.problem.empty() ? "is not graded: " + result.problem
                              : result.findings.empty()
                                  ? "passes"
                                  : "gives: " + report::title_of(result.findings[0]);
  throw support::UserError(fmt::format(
      "no student was graded, because {} should {} and it {}\nRestore that file if it was edited; "
      "otherwise the doctor command checks this machine.",
      proof.source.name, proof.must_pass ? "pass" : "compile and fail", outcome));
}

// Shows `progress_line` on standard error: in place on a terminal, and now and then in a log.
class ProgressMeter {
 public:
  explicit ProgressMeter(std::size_t total) : total_(total) {}
  ~ProgressMeter() {
    if (on_terminal_ && done_ > 0) std::fputc('\n', stderr);
  }

  // Safe from many threads.
  void advance() {
    using std::chrono::milliseconds;
    const std::lock_guard lock(mutex_);
    const Clock::time_point now = Clock::now();
    if (++done_ < total_ && now - shown_ < milliseconds(on_terminal_ ? 100 : 5000)) return;
    shown_ = now;
    const std::string line =
        progress_line(done_, total_, std::chrono::duration<double>(now - start_).count());
    // Unlike fmt::print, this does not throw when the log's disk is full.
    std::fprintf(stderr, on_terminal_ ? "\r%s\x1b[K" : "%s\n", line.c_str());
  }

 private:
  using Clock = std::chrono::steady_clock;

  const std::size_t total_;
  const bool on_terminal_ = ::isatty(STDERR_FILENO) != 0;
  const Clock::time_point start_ = Clock::now();
  std::mutex mutex_;
  std::size_t done_ = 0;
  Clock::time_point shown_ = start_;
};

}  // namespace

std::string progress_line(std::size_t done, std::size_t total, double seconds) {
  const std::string count =
      fmt::format("graded {} of {}", support::with_commas(done), support::with_commas(total));
  if (done == total) return fmt::format("{} in {:.1f} s", count, seconds);
  const double left = seconds * static_cast<double>(total - done) / static_cast<double>(done);
  return left < 100 ? fmt::format("{}; about {} s left", count, std::ceil(left))
                    : fmt::format("{}; about {} min left", count, std::round(left / 60));
}

bool prove_machine(const GradeOne& grade, const lab::Workbook& workbook, std::span<const Job> jobs,
                   std::uint64_t seed, unsigned threads) {
  std::vector<Proof> proofs;
  bool has_solutions = true;
  for (const lab::Lab* lab : workbook.labs()) {
    if (std::ranges::find(jobs, lab, &Job::lab) == jobs.end()) continue;
    proofs.push_back({lab, lab::read_source(workbook.starter(*lab)), false});
    if (std::filesystem::exists(workbook.solution(*lab))) {
      proofs.push_back({lab, lab::read_source(workbook.solution(*lab)), true});
    } else {
      has_solutions = false;
    }
  }
  // The class waits for these, so spare cores share their cases.
  const auto each = static_cast<unsigned>(threads / std::max<std::size_t>(proofs.size() / 2, 1));
  support::parallel_for(proofs.size(), threads,
                        [&](std::size_t i) { prove(grade, proofs[i], seed, std::max(each, 1U)); });
  return has_solutions;
}

void grade_jobs(const GradeOne& grade, const Store& store, std::span<const Job> jobs,
                bool gpu_offered, unsigned threads) {
  ProgressMeter progress(jobs.size());
  support::parallel_for(jobs.size(), threads, [&](std::size_t i) {
    grade::Result result = grade({.lab = jobs[i].lab,
                                  .source = {kNeutralName, jobs[i].text->bytes},
                                  .seed = store.seed(),
                                  .threads = 1});
    store.save(jobs[i], {.program = grader_hash(jobs[i].lab->id),
                         .gpu_offered = gpu_offered,
                         .graded_at = support::format_time(std::time(nullptr)),
                         .result = std::move(result)});
    progress.advance();
  });
}

}  // namespace clinic::course
