#include <fmt/core.h>

#include <algorithm>

#include "grade/speed.hpp"
#include "grade/stages.hpp"

namespace clinic::grade {
namespace {

using Status = CheckResult::Status;

std::string problem_of(const CaseRecord& record, const lab::Case& one) {
  if (!record.problem.empty()) return record.problem;
  if (record.simulated && !record.simulated->finished()) return record.simulated->outcome.problem;
  if (record.on_gpu->outcome.status != engine::Outcome::Status::overdue) {
    return record.on_gpu->outcome.problem;
  }
  return fmt::format(
      "The GPU did not finish case {} in time, although the simulator found no fault. It may be "
      "busy: try again, or use --backend sim.",
      one.id);
}

CheckResult tally(lab::Check check, std::span<const lab::Case> cases, const Records& records,
                  Result& result) {
  CheckResult tallied{check, Status::passed};
  for (std::size_t i = 0; i < cases.size(); ++i) {
    if (cases[i].check != check || !records[i].ran()) continue;
    ++tallied.cases;
    if (records[i].failed()) {
      ++result.cases_failed;
      tallied.status = Status::failed;
    } else if (!records[i].passed() && tallied.status == Status::passed) {
      tallied.status = Status::not_checked;
      if (result.problem.empty()) result.problem = problem_of(records[i], cases[i]);
    }
  }
  result.cases_run += tallied.cases;
  return tallied;
}

}  // namespace

void score(std::span<const lab::Case> cases, const Records& records, const lab::Weights& weights,
           Result& result) {
  int earned = 0;
  for (const lab::Check check : lab::kChecks) {
    const auto lacking = [&](Status status) {
      return !result.only_case && std::ranges::any_of(result.checks, [&](const CheckResult& above) {
        return lab::needs(check, above.check) && above.status == status;
      });
    };
    CheckResult tallied{check, lacking(Status::failed) ? Status::skipped : Status::not_checked};
    if (!lacking(Status::failed) && !lacking(Status::not_checked)) {
      tallied = tally(check, cases, records, result);
    }
    if (result.only_case && tallied.cases == 0) continue;
    tallied.points = weights.of(check);
    if (check == lab::Check::budget && tallied.status == Status::failed && result.speed) {
      tallied.share = share_earned(*result.speed);
    }
    earned += tallied.earned();
    result.checks.push_back(tallied);
  }

  if (result.cases_failed > 0) {
    result.verdict = Verdict::fail;
  } else {
    result.verdict = result.problem.empty() ? Verdict::pass : Verdict::not_graded;
  }
  if (result.verdict != Verdict::not_graded && !result.only_case) result.score = earned;
}

}  // namespace clinic::grade
