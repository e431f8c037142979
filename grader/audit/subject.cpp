#include "audit/subject.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "report/wording/wording.hpp"
#include "support/parallel.hpp"

namespace clinic::audit {
namespace {

std::string outcome_of(const grade::Result& result) {
  if (result.verdict == grade::Verdict::pass) return "it passes.";
  if (result.findings.empty()) return "it is not graded. " + result.problem;
  const check::Finding& first = result.findings.front();
  return fmt::format(
      "it scores {} and is first blamed for {}{}{}: {}", result.score.value_or(0),
      check::name_of(first.kind), first.line() ? fmt::format(" at line {}", *first.line()) : "",
      first.case_id.empty() ? "" : " in case " + first.case_id, report::message_of(first));
}

}  // namespace

std::vector<grade::Result> Subject::grade(std::span<const compile::Source> sources,
                                          std::uint64_t seed) const {
  const unsigned cores = support::usable_cores();
  const unsigned each = std::max<std::size_t>(cores / std::max<std::size_t>(sources.size(), 1), 1);
  std::vector<grade::Result> results(sources.size());
  support::parallel_for(sources.size(), cores, [&](std::size_t i) {
    results[i] = grader.grade({.lab = &lab, .source = sources[i], .seed = seed, .threads = each});
  });
  return results;
}

void add_surprise(Part& part, std::string_view expectation, const grade::Result& result) {
  part.faults.push_back(
      {fmt::format("{}. With seed {}, {}", expectation, result.seed, outcome_of(result))});
  if (result.verdict == grade::Verdict::not_graded) part.unjudged = true;
}

}  // namespace clinic::audit
