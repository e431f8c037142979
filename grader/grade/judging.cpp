#include "grade/judging.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "engine/single_launch.hpp"
#include "report/wording/wording.hpp"
#include "support/text.hpp"

namespace clinic::grade {
namespace {

using check::Fault;
using check::Kind;
using support::with_commas;
using Checks = check::Options::Checks;

// Only small cases are reversed too. A lab has dozens, which together cost as one large case.
bool may_reverse(const lab::Case& one) {
  return one.shape.threads() <= (one.check == lab::Check::reported ? 4096 : 256);
}

std::string amount(double value) {
  if (value != std::floor(value)) return fmt::format("{:.2f}", value);
  return with_commas(static_cast<std::uint64_t>(value));
}

void hold_to_limit(const lab::Case& one, engine::Outcome& outcome) {
  const check::Counts& counts = outcome.counts.value();
  const auto& limit = one.limit;
  if (!limit || limit->measure(counts) <= limit->most) return;
  const std::string remark = limit->remark ? limit->remark(counts) : "";
  outcome.findings.push_back({Kind::budget,
                              Fault::over_limit,
                              {amount(limit->measure(counts)), limit->what, amount(limit->most),
                               remark.empty() ? "" : remark + "\n"},
                              {{{"", limit->line ? limit->line(counts) : 0}}}});
}

class Judge {
 public:
  Judge(const engine::Kernel& kernel, CaseCache& cache, std::size_t index,
        const std::function<bool()>& is_needless)
      : kernel_(kernel),
        cache_(cache),
        case_(cache.cases()[index]),
        data_(cache.data(index)),
        options_{.schedule = case_.schedule,
                 .may_reverse = may_reverse(case_),
                 .count = case_.check == lab::Check::budget,
                 .abandon = [&](std::uint64_t) { return is_needless(); }} {}

  Trial judge() && {
    if (trial_.failed()) look_for_luck();
    if (trial_.passed() && options_.count) hold_to_budget();
    if (trial_.passed() && !trial_.outcome.written_variables.empty()) launch_again();
    return std::move(trial_);
  }

 private:
  [[nodiscard]] engine::LaunchOptions once(std::uint64_t schedule, Checks checks) const {
    return {schedule, checks, false, false, false, options_.abandon};
  }

  [[nodiscard]] Trial rerun(std::uint64_t schedule, Checks checks) const {
    return {engine::simulate(kernel_, data_.launch, once(schedule, checks)), data_};
  }

  // Whether the failure depends on the order of the threads, and on what about it.
  void look_for_luck() {
    engine::Outcome& outcome = trial_.outcome;
    if (outcome.lone_mask && rerun(case_.schedule - 1, Checks::all).failed()) {
      outcome.lone_mask.reset();
      for (check::Finding& finding : outcome.findings) finding.lone_mask.reset();
    }
    if (!trial_.finished()) return;
    if (std::ranges::count(outcome.findings, Kind::race, &check::Finding::kind) != 0) {
      const engine::Outcome other = engine::simulate(
          kernel_, data_.launch, once(case_.schedule == 1 ? 0 : 1, Checks::all_but_races));
      trial_.varies = other.status == outcome.status && other.buffers != outcome.buffers;
    } else if (outcome.findings.empty() && !outcome.lone_mask &&
               kernel_.debug()->code().has_atomic) {
      blame_atomics();
    }
  }

  // It counts as a race where only lanes out of step show it: the kernel leans on lockstep.
  void blame_atomics() {
    const auto is_right = [&](std::uint64_t schedule) {
      return schedule != case_.schedule && rerun(schedule, Checks::all_but_races).passed();
    };
    const bool right_in_step = is_right(0);
    trial_.varies = right_in_step || is_right(1);
    if (!trial_.varies) return;
    const auto found = rerun(case_.schedule, Checks::atomic_order).outcome.findings;
    if (found.empty()) return;
    trial_.outcome.findings = {found.front()};
    if (!right_in_step || !trial_.outcome.lanes_ran_ahead) {
      trial_.outcome.findings.front().kind = Kind::wrong_result;
    }
  }

  void over_budget(Fault fault, std::vector<std::string> details, int line) {
    trial_.outcome.findings.push_back({Kind::budget, fault, std::move(details), {{{"", line}}}});
  }

  void hold_to_budget() {
    const check::Counts counts = trial_.outcome.counts.value();
    hold_to_limit(case_, trial_.outcome);
    if (case_.growth) hold_growth(*case_.growth, counts);
  }

  void hold_growth(const lab::Growth& growth, const check::Counts& counts) {
    engine::Outcome small = engine::simulate(kernel_, case_.make(growth.from).launch, options_);
    trial_.outcome.work += small.work;
    if (!small.counts) {
      trial_.outcome = std::move(small);
      return;
    }
    const std::uint64_t before = small.counts->busiest_work;
    const std::string launch = sim::launch_text(case_.shape);
    if (counts.busiest_work > before + growth.most_from(before)) {
      over_budget(Fault::work_grows,
                  {with_commas(before), sim::launch_text(growth.from),
                   with_commas(counts.busiest_work), launch, with_commas(growth.most_from(before))},
                  counts.busiest_line);
    } else if (counts.busiest_work > growth.most_work()) {
      over_budget(Fault::too_much_work,
                  {with_commas(counts.busiest_work), launch, with_commas(growth.reference_work),
                   with_commas(growth.most_work())},
                  counts.busiest_line);
    }
  }

  void launch_again() {
    const auto before = lab::case_before(case_, cache_.cases());
    if (!before) return;
    auto again = engine::simulate_after(kernel_, cache_.data(*before).launch, data_.launch,
                                        once(case_.schedule, Checks::all));
    if (!again) return;
    again->work = trial_.outcome.work += again->work;
    Trial second(std::move(*again), data_);
    if (second.passed()) return;
    if (second.failed()) {
      const std::vector<ptx::SourceVariable>& written = trial_.outcome.written_variables;
      std::vector<std::string> names;
      for (const ptx::SourceVariable& variable : written) names.push_back(variable.name);
      auto& findings = second.outcome.findings;
      findings = {{Kind::wrong_result,
                   Fault::stale_variable,
                   {support::listed(names),
                    findings.empty() ? "wrong output" : report::title_of(findings.front())},
                   {{{"", written.front().declared.line}}}}};
      // A GPU gets a new module for each launch, and would show nothing.
      second.outcome.gpu_fault = check::GpuFault::possible;
    }
    trial_ = std::move(second);
  }

  const engine::Kernel& kernel_;
  CaseCache& cache_;
  const lab::Case& case_;
  const lab::CaseData& data_;
  engine::LaunchOptions options_;
  Trial trial_{engine::simulate(kernel_, data_.launch, options_), data_};
};

}  // namespace

Trial try_case(const engine::Kernel& kernel, CaseCache& cache, std::size_t index,
               const std::function<bool()>& is_needless) {
  return Judge(kernel, cache, index, is_needless).judge();
}

Trial try_case(const runtime::HostProgram& program, bool records, CaseCache& cache,
               std::size_t index, const std::function<bool()>& is_needless) {
  const lab::Case& one = cache.cases()[index];
  const lab::CaseData& data = cache.data(index);
  const bool counts = one.check == lab::Check::budget;
  const auto is_right = [&](const std::vector<engine::Bytes>& buffers) {
    return !lab::compare(data.launch, data.expected, buffers);
  };
  Trial trial(
      program.run(data.launch, {one.schedule, counts, records && !counts, is_needless, is_right}),
      data);
  if (trial.passed() && counts) hold_to_limit(one, trial.outcome);
  return trial;
}

}  // namespace clinic::grade
