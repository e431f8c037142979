#include "grade/grader.hpp"

#include <fmt/core.h>

#include <chrono>
#include <map>
#include <numeric>
#include <utility>

#include "grade/diagnosis.hpp"
#include "grade/gpu_runs.hpp"
#include "grade/score.hpp"
#include "grade/simulation.hpp"
#include "grade/simulators.hpp"
#include "grade/symptoms.hpp"
#include "support/error.hpp"
#include "support/parallel.hpp"

namespace clinic::grade {
namespace {

using BuildStatus = compile::Build::Status;

class Stopwatch {
 public:
  double lap() {
    const Clock::time_point before = std::exchange(last_, Clock::now());
    return std::chrono::duration<double>(last_ - before).count();
  }

 private:
  using Clock = std::chrono::steady_clock;
  Clock::time_point last_ = Clock::now();
};

// False if the grade ends here.
bool accept(const compile::Build& build, const lab::Weights& weights, Result& result) {
  result.notes.insert(result.notes.end(), build.notes.begin(), build.notes.end());
  if (build.status == BuildStatus::built) return true;
  const bool rejected = build.status == BuildStatus::rejected;
  result.verdict = rejected ? Verdict::fail : Verdict::not_graded;
  if (rejected && !result.only_case) result.score = 0;
  result.findings = build.errors;
  result.problem = build.problem;
  for (const lab::Check check : lab::kChecks) {
    result.checks.push_back(
        {check, rejected ? CheckResult::Status::skipped : CheckResult::Status::not_checked,
         weights.of(check)});
  }
  return false;
}

std::vector<std::size_t> choose_cases(const Casebook& casebook, const Request& request) {
  if (request.only_case) return {casebook.find(*request.only_case)};
  std::vector<std::size_t> all(casebook.cases().size());
  std::iota(all.begin(), all.end(), 0);
  return all;
}

// Of the last case that has them, which is the largest or the one that broke the budget.
void add_comparisons(Casebook& casebook, const Records& records, Result& result) {
  for (std::size_t i = 0; i < records.size(); ++i) {
    const auto& [simulated, on_gpu, problem] = records[i];
    if (simulated && simulated->outcome.counts) {
      result.counts = {describe_launch(casebook.problem(i).launch), *simulated->outcome.counts,
                       casebook.reference(i).counts};
    }
    if (on_gpu && on_gpu->outcome.microseconds && !on_gpu->failed()) {
      result.microseconds = {describe_launch(casebook.problem(i).launch),
                             *on_gpu->outcome.microseconds, casebook.reference(i).microseconds};
    }
  }
}

}  // namespace

struct Grader::Shared {
  Shared(lab::Workbook from, const Settings& settings)
      : workbook(std::move(from)), workshop(settings) {}

  std::shared_ptr<Casebook> casebook(const lab::Lab& lab, std::uint64_t seed) {
    const std::lock_guard lock(mutex);
    std::shared_ptr<Casebook>& kept = casebooks[&lab];
    if (!kept || kept->seed() != seed) {
      kept = std::make_shared<Casebook>(lab, seed, workbook, workshop);
    }
    return kept;
  }

  void grade(const Request& request, Result& result);

  lab::Workbook workbook;
  Workshop workshop;
  std::mutex mutex;
  std::map<const lab::Lab*, std::shared_ptr<Casebook>> casebooks;
};

void Grader::Shared::grade(const Request& request, Result& result) {
  const lab::Lab& lab = *request.lab;
  const lab::Weights weights = request.weights.value_or(lab.weights);
  Stopwatch stopwatch;
  const Builds builds = workshop.start(request.source, lab.kernel, Workshop::For::submission);
  const std::shared_ptr<Casebook> cases = casebook(lab, request.seed);
  const std::vector<std::size_t> chosen = choose_cases(*cases, request);

  Records records(cases->cases().size());
  const compile::Build& ptx = builds.simulated.get().build;
  result.timings.compiling = stopwatch.lap();
  if (ptx.status == BuildStatus::built) {
    simulate(Simulators(builds), *cases, chosen,
             request.threads == 0 ? support::usable_cores() : request.threads, records);
  }
  result.timings.simulating = stopwatch.lap();
  const std::vector<device::GpuInfo> gpus = workshop.gpus();
  result.compiler = workshop.compiler().toolchain().version;
  if (!accept(ptx, weights, result)) return;
  const auto& [cubin, for_gpu] = builds.for_gpu.get();
  result.timings.opening_gpu = stopwatch.lap();
  if (!accept(cubin, weights, result)) return;

  result.problem = cubin.problem;
  if (for_gpu) {
    result.gpu = gpus.front().name;
    run_on_gpu(*for_gpu, *cases, chosen, records);
    if (const auto& kernel = builds.simulated.get().kernel; kernel && kernel->is_recursive()) {
      doubt_the_gpu(records);
    }
    result.timings.on_gpu = stopwatch.lap();
  }
  if (request.only_case && !records[chosen.front()].ran()) {
    result.problem =
        fmt::format("Case {} is too large for the simulator, and needs a GPU.", *request.only_case);
  }
  score(cases->cases(), records, weights, result);
  diagnose(lab, *cases, records, result);
  add_comparisons(*cases, records, result);
}

Grader::Grader(lab::Workbook workbook, Settings settings)
    : shared_(std::make_unique<Shared>(std::move(workbook), settings)) {}

Grader::~Grader() = default;

Result Grader::grade(const Request& request) {
  const Result blank{.lab = request.lab->id,
                     .file = request.source.name,
                     .seed = request.seed,
                     .only_case = request.only_case};
  Result result = blank;
  try {
    shared_->grade(request, result);
  } catch (const support::UserError&) {
    throw;
  } catch (const std::exception& error) {
    result = blank;
    result.problem = fmt::format("The grader itself failed: {}.", error.what());
  }
  return result;
}

const compile::Toolchain& Grader::toolchain() { return shared_->workshop.compiler().toolchain(); }

std::vector<std::string> Grader::gpu_names() {
  std::vector<std::string> names;
  for (const device::GpuInfo& gpu : shared_->workshop.gpus()) names.push_back(gpu.name);
  return names;
}

}  // namespace clinic::grade
