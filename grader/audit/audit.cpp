#include "audit/audit.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "audit/coverage.hpp"
#include "audit/equivalents.hpp"
#include "audit/samples.hpp"
#include "compile/source.hpp"
#include "lab/handout.hpp"
#include "lab/plan.hpp"
#include "report/wording/wording.hpp"
#include "support/files.hpp"
#include "support/parallel.hpp"
#include "support/text.hpp"

namespace clinic::audit {
namespace {

using grade::Verdict;
using support::counted;

constexpr std::size_t kFewestCases = 200;
constexpr std::size_t kFewestHostCases = 30;  // They have sizes to sweep, and no shapes.
constexpr int kFewestRightSamples = 3;
constexpr int kFewestWrongSamples = 5;

// The lab under audit, and the means to grade kernels against it.
struct Subject {
  const lab::Lab& lab;
  const lab::Workbook& workbook;
  grade::Grader& grader;
  Seeds seeds;

  // Side by side, since most of a small grade is its compile.
  [[nodiscard]] std::vector<grade::Result> grade(std::span<const compile::Source> sources,
                                                 std::uint64_t seed) const {
    const unsigned cores = support::usable_cores();
    const unsigned each =
        std::max<std::size_t>(cores / std::max<std::size_t>(sources.size(), 1), 1);
    std::vector<grade::Result> results(sources.size());
    support::parallel_for(sources.size(), cores, [&](std::size_t i) {
      results[i] = grader.grade({.lab = &lab, .source = sources[i], .seed = seed, .threads = each});
    });
    return results;
  }
};

std::string outcome_of(const grade::Result& result) {
  if (result.verdict == Verdict::pass) return "it passes.";
  if (result.findings.empty()) return "it is not graded. " + result.problem;
  const check::Finding& first = result.findings.front();
  return fmt::format(
      "it scores {} and is first blamed for {}{}{}: {}", result.score.value_or(0),
      check::name_of(first.kind), first.line() ? fmt::format(" at line {}", *first.line()) : "",
      first.case_id.empty() ? "" : " in case " + first.case_id, report::message_of(first));
}

// Records that `result` is not what `expectation` ("The solution must pass") says.
void add_surprise(Part& part, std::string_view expectation, const grade::Result& result) {
  part.faults.push_back(
      {fmt::format("{}. With seed {}, {}", expectation, result.seed, outcome_of(result))});
  if (result.verdict == Verdict::not_graded) part.unjudged = true;
}

std::string opening_comment(const std::filesystem::path& path) {
  return std::string(compile::SourceText(lab::read_source(path).bytes).opening_comment());
}

void audit_contract(const Subject& subject, Part& part) {
  const std::string contract = opening_comment(subject.workbook.starter(subject.lab));
  if (support::trim(contract).empty() ||
      contract != opening_comment(subject.workbook.solution(subject.lab))) {
    part.faults.push_back(
        {"The starter and the solution must open with the same comment, which is the contract."});
  } else {
    part.summary = "the same in the starter and the solution";
  }
}

void audit_handout(const Subject& subject, Part& part) {
  const std::filesystem::path handout = subject.workbook.handout(subject.lab);
  const std::size_t hints = lab::hints_in(support::read_file(handout)).size();
  if (hints != lab::kHintsPerLab) {
    part.faults.push_back({fmt::format("{} has {}, and needs {}.", support::display_path(handout),
                                       counted(hints, "hint"), lab::kHintsPerLab)});
  }
  const auto debrief = subject.workbook.solution(subject.lab).replace_filename("README.md");
  if (support::trim(support::read_file(debrief)).empty()) {
    part.faults.push_back(
        {support::display_path(debrief) + " is empty. Say there why the solution is right."});
  }
  if (part.faults.empty()) part.summary = counted(hints, "hint") + " and a debrief";
}

void audit_cases(const Subject& subject, Part& part) {
  const std::vector<lab::Case> cases = lab::cases_of(subject.lab, subject.seeds.first);
  std::vector<std::string> counts;
  int points = 0;
  for (const lab::Check check : lab::kChecks) {
    const auto count = std::ranges::count(cases, check, &lab::Case::check);
    counts.push_back(fmt::format("{} {}", count, lab::name_of(check)));
    points += subject.lab.weights.of(check);
    if (count > 0) continue;
    part.faults.push_back(
        {fmt::format("The {} check has no case. Add one in lab.cpp.", lab::name_of(check))});
  }
  part.summary = fmt::format("{}: {}", cases.size(), support::listed(counts));
  const std::size_t fewest = subject.lab.kernel.is_host() ? kFewestHostCases : kFewestCases;
  if (cases.size() < fewest) {
    part.faults.push_back({fmt::format("A lab needs at least {} cases.", fewest)});
  }
  if (points != 100) {
    part.faults.push_back({fmt::format("The weights add up to {}, and not to 100.", points)});
  }
}

void audit_ranges(const Subject& subject, Part& part) {
  if (subject.lab.ranges.empty()) {
    part.summary = "none are stated";
    part.notes.push_back(
        {"Give the lab its ranges in lab.cpp. Without them, neither the edges of its "
         "data nor slips with values are checked."});
    return;
  }
  for (std::uint64_t i = 0; i < subject.seeds.count && part.faults.empty(); ++i) {
    const std::uint64_t seed = subject.seeds.first + i;
    for (const std::string& fault : coverage_faults(subject.lab, seed)) {
      part.faults.push_back({fmt::format("With seed {}: {}", seed, fault)});
    }
  }
  part.summary = counted(subject.lab.ranges.size(), "range");
  if (part.faults.empty()) part.summary += ", visited with each seed";
}

// A stated figure may be off by half, since CUDA versions change it. It is always for one seed,
// since each seed draws other blocks, and a solution's work may grow with the block.
void audit_work(const Subject& subject, Part& part) {
  constexpr std::uint64_t kSeed = 1;
  std::optional<std::string> largest;
  for (const lab::Case& one : lab::cases_of(subject.lab, kSeed)) {
    if (one.growth) largest = one.id;
  }
  part.summary = "no budget bounds it";
  if (!largest) return;
  const compile::Source solution = lab::read_source(subject.workbook.solution(subject.lab));
  const grade::Result result = subject.grader.grade({&subject.lab, solution, kSeed, largest});
  if (!result.counts) return add_surprise(part, "The solution must be counted", result);
  const std::uint64_t work = result.counts->submission.busiest_work;
  const auto stated = static_cast<std::uint64_t>(subject.lab.reference_work);
  part.summary = fmt::format("the solution's busiest thread runs {}", counted(work, "instruction"));
  if (stated <= 2 * work && work <= 2 * stated) return;
  (stated == 0 ? part.notes : part.faults)
      .push_back(
          {fmt::format("Set .reference_work = {} in lab.cpp. It bounds an answer's work.", work)});
}

void audit_speed(const Subject& subject, Part& part) {
  constexpr double kMostError = 0.1;
  const compile::Source solution = lab::read_source(subject.workbook.solution(subject.lab));
  double worst = 1;
  for (std::uint64_t i = 0; i < subject.seeds.count && part.faults.empty(); ++i) {
    const grade::Result result =
        subject.grader.profile({&subject.lab, solution, subject.seeds.first + i}).result;
    if (!result.speed)
      return add_surprise(part, "With rungs, the solution must have an estimate", result);
    const auto& [launch, estimate, stated, sampled, rungs] = *result.speed;
    if (std::abs(result.speed->times() - 1) > std::abs(worst - 1)) worst = result.speed->times();
    if (std::abs(worst - 1) <= kMostError) continue;
    part.faults.push_back(
        {fmt::format("With {}, the solution's estimate is {:.1f} µs. lab.cpp states {:.1f}, and "
                     "must be within a tenth of it.",
                     launch, estimate, stated)});
  }
  part.summary =
      fmt::format("the solution's estimate is {:.2f} times what is stated, at the furthest", worst);
}

// A budget's starter has the right output. Any other shows its bug where the report saw it.
bool fails_as_declared(const lab::Lab& lab, const grade::Result& result) {
  return result.verdict == Verdict::fail && !result.findings.empty() &&
         result.findings.front().kind == lab.bug &&
         (lab.bug == check::Kind::budget ||
          result.checks.front().status == grade::CheckResult::Status::failed);
}

void audit_seeds(const Subject& subject, Part& part) {
  const lab::Lab& lab = subject.lab;
  const std::vector sources{lab::read_source(subject.workbook.solution(lab)),
                            lab::read_source(subject.workbook.starter(lab))};
  const std::string_view bug = check::name_of(lab.bug);
  for (std::uint64_t i = 0; i < subject.seeds.count; ++i) {
    const std::vector<grade::Result> results = subject.grade(sources, subject.seeds.first + i);
    if (results[0].score != 100) {
      return add_surprise(part, sources[0].name + " must score 100", results[0]);
    }
    if (!fails_as_declared(lab, results[1])) {
      return add_surprise(
          part,
          fmt::format("{} must first be blamed for {}{}", sources[1].name, bug,
                      lab.bug == check::Kind::budget ? "" : ", at the reported launch"),
          results[1]);
    }
  }
  part.summary = fmt::format("the solution scores 100 and the starter fails as {}, on {}", bug,
                             counted(subject.seeds.count, "seed"));
}

void audit_empty(const Subject& subject, Part& part) {
  const auto& [name, parameters, host] = subject.lab.kernel;
  const compile::Source empty{
      "empty.cu",
      fmt::format("{}void {}({}) {{}}", host == compile::HostCode::none ? "__global__ " : "", name,
                  parameters)};
  const grade::Result result = subject.grade({&empty, 1}, subject.seeds.first).front();
  if (result.score != 0) return add_surprise(part, "An empty kernel must score 0", result);
  part.summary = "an empty kernel scores 0";
}

void audit_samples(const Subject& subject, Part& part) {
  const auto folder = subject.workbook.starter(subject.lab).parent_path() / "samples";
  const std::vector<Sample> samples = read_samples(folder);
  std::vector<compile::Source> sources;
  for (const Sample& sample : samples) sources.push_back(sample.source);
  const std::vector<grade::Result> results = subject.grade(sources, subject.seeds.first);
  for (std::size_t i = 0; i < samples.size(); ++i) {
    if (samples[i].agrees_with(results[i])) continue;
    add_surprise(part, fmt::format("{} expects {}", sources[i].name, samples[i].label), results[i]);
  }

  const auto right = std::ranges::count_if(samples, &Sample::is_right);
  const auto wrong = std::ssize(samples) - right;
  part.summary = fmt::format("{} right and {} wrong", right, wrong);
  if (right >= kFewestRightSamples && wrong >= kFewestWrongSamples) return;
  part.faults.push_back(
      {fmt::format("{} needs at least {} right answers and {} wrong ones.",
                   support::display_path(folder), kFewestRightSamples, kFewestWrongSamples)});
}

bool compiles(const grade::Result& result) {
  return result.findings.empty() || result.findings.front().kind != check::Kind::compile_error;
}

// Grades the solution's mutants, and holds those that pass against the list of equivalent ones.
void audit_mutants(const Subject& subject, Part& part) {
  const std::filesystem::path path = subject.workbook.solution(subject.lab);
  const compile::Source solution = lab::read_source(path);
  const std::string list = support::display_path(path.parent_path() / "equivalent.yaml");
  std::vector<Equivalent> unused = read_equivalents(list);

  const std::vector<Mutant> mutants =
      mutants_of(solution.bytes, subject.lab.kernel, subject.lab.ranges);
  std::vector<compile::Source> sources;
  for (const Mutant& mutant : mutants) sources.push_back({"mutant.cu", mutant.source});
  const std::vector<grade::Result> results = subject.grade(sources, subject.seeds.first);

  int caught = 0;
  Remark survivors{fmt::format(
      "These mutants score 100. Add a case that fails each. If one is a right answer, paste its "
      "entry into {}, below the lines \"schema: 1\" and \"mutants:\", and say why.",
      list)};
  for (std::size_t i = 0; i < mutants.size(); ++i) {
    const Change& change = mutants[i].change;
    const std::string place = fmt::format("{}:{}", solution.name, mutants[i].line_number);
    const auto entry = std::ranges::find(unused, change, &Equivalent::change);
    if (results[i].verdict == Verdict::fail) {
      caught += compiles(results[i]) ? 1 : 0;
      continue;
    }
    if (results[i].verdict == Verdict::not_graded) {
      add_surprise(part, fmt::format("{}: \"{}\" must get a verdict", place, change.becomes),
                   results[i]);
    } else if (entry == unused.end()) {
      survivors.listing += fmt::format("  # {}\n{}", place, entry_for(change));
    } else {
      part.notes.push_back({fmt::format("{} may read as below. {}", place, entry->why),
                            fmt::format("{:12}{}\n", "", change.becomes)});
    }
    if (entry != unused.end()) unused.erase(entry);
  }

  const auto compiled = std::ranges::count_if(results, compiles);
  part.summary = fmt::format("{} of {} caught, {} equivalent", caught, compiled, part.notes.size());
  if (!survivors.listing.empty()) part.faults.push_back(std::move(survivors));
  for (const Equivalent& stale : unused) {
    part.faults.push_back({fmt::format("{}:{}: no such mutant survives, so remove \"{}\".", list,
                                       stale.line_number, stale.change.becomes)});
  }
}

}  // namespace

Verdict Audit::verdict() const {
  Verdict verdict = Verdict::pass;
  for (const Part& part : parts) {
    if (part.faults.empty()) continue;
    if (!part.unjudged) return Verdict::fail;
    verdict = Verdict::not_graded;
  }
  return verdict;
}

Audit audit(const lab::Lab& lab, const lab::Workbook& workbook, grade::Grader& grader,
            Seeds seeds) {
  const Subject subject{lab, workbook, grader, seeds};
  Audit done{lab.id};
  const auto passes = [&](const char* name, void (*examine)(const Subject&, Part&)) {
    Part& part = done.parts.emplace_back(Part{name});
    try {
      examine(subject, part);
    } catch (const std::exception& error) {
      part.faults.push_back({error.what()});
    }
    return part.faults.empty();
  };
  passes("contract", audit_contract);
  passes("handout", audit_handout);
  passes("cases", audit_cases);
  passes("ranges", audit_ranges);
  if (!lab.rungs.empty()) passes("speed", audit_speed);
  // No other grade means much until the solution and the starter get theirs.
  if (!passes("kernels", audit_seeds)) return done;
  passes("work", audit_work);
  passes("empty", audit_empty);
  passes("samples", audit_samples);
  passes("mutants", audit_mutants);
  return done;
}

}  // namespace clinic::audit
