#include "grade/grader.hpp"

#include <fmt/core.h>

#include <chrono>
#include <numeric>
#include <utility>

#include "grade/judging.hpp"
#include "grade/speed.hpp"
#include "grade/stages.hpp"
#include "grade/symptoms.hpp"
#include "support/error.hpp"
#include "support/parallel.hpp"

namespace clinic::grade {
namespace {

using BuildStatus = compile::Build::Status;

// False if the grade ends here.
bool accept(const compile::Build& build, const lab::Weights& weights, Result& result) {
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

std::vector<std::size_t> choose_cases(const CaseCache& cache, const Request& request) {
  if (request.only_case) return {cache.find(*request.only_case)};
  std::vector<std::size_t> all(cache.cases().size());
  std::iota(all.begin(), all.end(), 0);
  return all;
}

// Of the last case that has them, which is the largest or the one that broke the budget. A case
// for speed gives the time if there is one.
void add_comparisons(CaseCache& cache, const Records& records, Result& result) {
  for (std::size_t i = 0; i < records.size(); ++i) {
    const auto& [simulated, on_gpu, problem] = records[i];
    if (simulated && simulated->outcome.counts) {
      result.counts = {describe_launch(cache.data(i).launch), *simulated->outcome.counts,
                       cache.reference(i).counts};
    }
    const lab::Case& one = cache.cases()[i];
    if (on_gpu && on_gpu->outcome.microseconds && !on_gpu->failed() && !result.speed) {
      result.microseconds = {describe_launch(cache.data(i).launch), *on_gpu->outcome.microseconds,
                             cache.reference(i).microseconds};
    }
    if (simulated && one.pace) result.speed = speed_of(one, *simulated, cache.data(i).launch);
  }
}

// Unless a GPU was asked for, one that fails us is left out, and the simulator grades alone.
void add_gpu(const Builds& builds, bool is_needed, CaseCache& cases,
             std::span<const std::size_t> chosen, Records& records, Result& result) {
  const auto& [kernel, not_loaded] = builds.on_gpu.get();
  std::string problem = not_loaded;
  if (kernel) {
    Records with_gpu = records;
    run_on_gpu(*kernel, cases, chosen, with_gpu);
    if (!is_needed) problem = machine_fault_in(cases, with_gpu);
    if (problem.empty()) {
      records = std::move(with_gpu);
      result.gpu = kernel->gpu().name;
    }
  }
  if (is_needed) {
    result.problem = problem;
  } else if (!problem.empty()) {
    result.notes.push_back("The GPU was left out. " + problem);
  }
}

// Nothing if a build that it needs has failed. A kernel does not wait for its optimised one.
Runnable runnable_of(const Builds& builds, const compile::Signature& signature) {
  const compile::Build& debug = builds.debug.get();
  if (debug.status != BuildStatus::built) return {};
  if (!signature.is_host()) return {std::make_unique<engine::Kernel>(debug, builds.optimised)};
  if (builds.optimised.get().status != BuildStatus::built) return {};
  return {nullptr,
          std::make_shared<runtime::HostProgram>(debug, builds.optimised.get(), signature.host)};
}

}  // namespace

std::shared_ptr<CaseCache> Grader::cache(const lab::Lab& lab, std::uint64_t seed) {
  const std::lock_guard lock(mutex_);
  std::shared_ptr<CaseCache>& kept = caches_[&lab];
  if (!kept || kept->seed() != seed)
    kept = std::make_shared<CaseCache>(lab, seed, workbook_, builder_);
  return kept;
}

void Grader::grade_into(const Request& request, Result& result, Runnable& kept) {
  const lab::Lab& lab = *request.lab;
  const lab::Weights weights = request.weights.value_or(lab.weights);
  auto lap = [last = std::chrono::steady_clock::now()]() mutable {
    const auto before = std::exchange(last, std::chrono::steady_clock::now());
    return std::chrono::duration<double>(last - before).count();
  };
  const Builds builds = builder_.start(
      request.source, lab.kernel,
      lab.rungs.empty() ? KernelBuilder::For::submission : KernelBuilder::For::profile);
  const std::shared_ptr<CaseCache> cases = cache(lab, request.seed);
  const std::vector<std::size_t> chosen = choose_cases(*cases, request);

  Records records(cases->cases().size());
  const compile::Build& debug = builds.debug.get();
  result.timings.compiling = lap();
  const unsigned threads = request.threads == 0 ? support::usable_cores() : request.threads;
  kept = runnable_of(builds, lab.kernel);
  const bool replays = kept.program && !builder_.gpus().empty();
  const auto try_one = [&](std::size_t index, const std::function<bool()>& is_needless) {
    if (!cases->cases()[index].pace) {
      return kept.kernel ? try_case(*kept.kernel, *cases, index, is_needless)
                         : try_case(*kept.program, replays, *cases, index, is_needless);
    }
    Trial trial = profile_case(kept, replays, *cases, index, is_needless);
    hold_to_speed(cases->cases()[index], trial);
    return trial;
  };
  if (kept.kernel || kept.program) simulate(try_one, *cases, chosen, threads, records);
  result.timings.simulating = lap();
  builder_.gpus();  // It throws if there must be one and is none.
  result.compiler = builder_.compiler().toolchain().version;
  result.notes = debug.notes;
  if (!accept(debug, weights, result) || !accept(builds.optimised.get(), weights, result)) return;
  builds.on_gpu.wait();
  result.timings.opening_gpu = lap();

  if (const auto gpus = builder_.gpus(); !gpus.empty() && gpus[0].arch < lab.least_arch) {
    result.notes.push_back(
        fmt::format("The GPU was left out. This lab needs sm_{} or newer, and the {} is sm_{}.",
                    lab.least_arch, gpus[0].name, gpus[0].arch));
  } else {
    add_gpu(builds, builder_.needs_gpu(), *cases, chosen, records, result);
  }
  if (result.gpu) {
    if (kept.kernel && kept.kernel->is_recursive()) excuse_gpu_failures(records);
    result.timings.on_gpu = lap();
  }
  if (request.only_case && !records[chosen.front()].ran()) {
    result.problem =
        fmt::format("Case {} is too large for the simulator, and needs a GPU.", *request.only_case);
  }
  add_comparisons(*cases, records, result);
  score(cases->cases(), records, weights, result);
  diagnose(lab, *cases, records, result);
}

Profiled Grader::profile(const Request& request) {
  const lab::Lab& lab = *request.lab;
  const Builds builds = builder_.start(request.source, lab.kernel, KernelBuilder::For::profile);
  const std::shared_ptr<CaseCache> cases = cache(lab, request.seed);
  const auto timed = std::ranges::find_if(
      cases->cases(), [](const lab::Case& one) { return one.pace.has_value(); });
  const std::size_t index =
      timed == cases->cases().end() ? cases->cases().size() - 1 : timed - cases->cases().begin();
  const lab::CaseData& data = cases->data(index);
  Profiled profiled{{.lab = lab.id, .file = request.source.name, .seed = request.seed},
                    describe_launch(data.launch)};
  Result& result = profiled.result;
  const bool has_gpu = !builder_.gpus().empty();
  if (!accept(builds.debug.get(), lab.weights, result) ||
      !accept(builds.optimised.get(), lab.weights, result)) {
    return profiled;
  }

  Records records(cases->cases().size());
  const Trial& trial = records[index].simulated.emplace(
      profile_case(runnable_of(builds, lab.kernel), has_gpu, *cases, index, [] { return false; }));
  if (trial.finished()) profiled.profile = trial.outcome.profile;
  result.problem = trial.outcome.problem;
  if (const auto& [kernel, not_loaded] = builds.on_gpu.get(); kernel) {
    time_on_gpu(*kernel, *cases, index, records);
    result.gpu = kernel->gpu().name;
  }
  add_comparisons(*cases, records, result);
  diagnose(lab, *cases, records, result);
  if (!result.findings.empty()) result.verdict = Verdict::fail;
  return profiled;
}

std::pair<Result, Runnable> Grader::grade_and_keep(const Request& request) {
  const Result blank{.lab = request.lab->id,
                     .file = request.source.name,
                     .seed = request.seed,
                     .only_case = request.only_case};
  Result result = blank;
  Runnable kept;
  try {
    grade_into(request, result, kept);
  } catch (const support::UserError&) {
    throw;
  } catch (const std::exception& error) {
    result = blank;
    result.problem = fmt::format("The grader itself failed: {}.", error.what());
  }
  return {std::move(result), std::move(kept)};
}

std::vector<std::string> Grader::gpu_names() {
  std::vector<std::string> names;
  for (const engine::GpuInfo& gpu : builder_.gpus()) names.push_back(gpu.name);
  return names;
}

}  // namespace clinic::grade
