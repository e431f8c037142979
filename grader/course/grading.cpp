#include "course/grading.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "course/progress.hpp"
#include "report/wording/wording.hpp"
#include "support/dates.hpp"
#include "support/error.hpp"
#include "support/parallel.hpp"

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

}  // namespace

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
    store.save(jobs[i], {.program = program_hash(),
                         .gpu_offered = gpu_offered,
                         .graded_at = support::format_time(std::time(nullptr)),
                         .result = std::move(result)});
    progress.advance();
  });
}

}  // namespace clinic::course
