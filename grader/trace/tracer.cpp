#include "trace/tracer.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "engine/single_launch.hpp"
#include "grade/symptoms.hpp"
#include "lab/plan.hpp"
#include "support/error.hpp"
#include "trace/host_tracer.hpp"
#include "trace/recording.hpp"
#include "trace/survey.hpp"

namespace clinic::trace {
namespace {

using check::Run;

// Two blocks of four threads show both what a block shares and what it does not.
const lab::Case& small_case(const std::vector<lab::Case>& cases) {
  return *std::ranges::min_element(cases, {}, [](const lab::Case& one) {
    const auto& [grid, block] = one.shape;
    return std::tuple(one.devices == lab::Case::Devices::gpu, block.count() < 3,
                      std::abs(one.shape.threads() - 8) + (grid.count() == 1 ? 6 : 0));
  });
}

// Host code does much the same at any size, but a tiny one may need only one stream or launch.
const lab::Case& typical_call(const std::vector<lab::Case>& cases) {
  return *std::ranges::min_element(cases, {}, [](const lab::Case& one) {
    return std::pair(one.devices == lab::Case::Devices::gpu, one.check != lab::Check::reported);
  });
}

const lab::Case& choose_case(const std::vector<lab::Case>& cases, const grade::Result& result,
                             bool is_host) {
  if (!result.only_case && (result.evidence.empty() || result.evidence.front().is_timed))
    return is_host ? typical_call(cases) : small_case(cases);
  const std::string& id = result.only_case ? *result.only_case : result.evidence.front().case_id;
  return *std::ranges::find(cases, id, &lab::Case::id);
}

// One case, on one kernel. Every launch of it gives the same events.
class Replay {
 public:
  Replay(const engine::Kernel& kernel, const lab::Case& one, std::span<const lab::Case> cases)
      : kernel_(kernel), cases_(cases), case_(one), data_(one.make()) {}

  // False if the simulator cannot run the case.
  bool fill(const Focus& focus, Trace& trace) const {
    if (focus.launch > 1) {
      throw support::UserError("this lab's cases have one launch each, so leave out --launch.");
    }
    trace.launch = grade::describe_launch(data_.launch);
    trace.shape = case_.shape;
    if (!trace.findings.empty()) trace.subject = with_threads(trace.findings.front());
    const auto relaunch = [&](engine::LaunchOptions options) {
      options.schedule = case_.schedule;
      const engine::Outcome outcome = launch_as_graded(trace, options);
      if (outcome.status == engine::Outcome::Status::finished) {
        trace.outputs = outputs_of(data_, outcome.buffers);
      }
      return outcome.status != engine::Outcome::Status::unjudged;
    };
    return record_launch(focus, Arrays(&data_, *kernel_.debug()), relaunch, trace);
  }

 private:
  // No checker places a wrong output or a broken budget, so a look at the whole launch does.
  [[nodiscard]] check::Finding with_threads(check::Finding finding) const {
    if (!finding.sites.empty() && finding.sites.front().threads) return finding;
    Survey survey(case_.shape);
    const engine::Outcome outcome =
        engine::simulate(kernel_, data_.launch,
                         {.schedule = case_.schedule,
                          .checks = check::Options::Checks::all_but_races,
                          .observers = {{Run::debug, {&survey}}}});
    finding.sites.resize(1);
    finding.sites[0].threads = {survey.busiest()};
    if (finding.fault != check::Fault::wrong_output) return finding;

    const lab::Mismatch mismatch =
        lab::compare(data_.launch, data_.expected, outcome.buffers).value();
    const std::size_t index = mismatch.wrong.front().index;
    const std::size_t buffer = mismatch.expected->buffer;
    const sim::Address address = sim::start_of(slot_of_buffer(*kernel_.debug(), buffer)) +
                                 index * data_.launch.buffers[buffer].element.size;
    survey.blame(address, owner_of(index, *mismatch.expected), finding);
    return finding;
  }

  // The thread most likely meant to write an element that none did.
  [[nodiscard]] sim::Thread owner_of(std::uint64_t index, const lab::Expected& expected) const {
    const auto threads = static_cast<std::uint64_t>(case_.shape.block.count());
    const std::uint64_t share = expected.per_block == 0 ? threads : expected.per_block;
    return {static_cast<std::uint32_t>(index / share % case_.shape.grid.count()),
            static_cast<std::uint32_t>(index % share % threads)};
  }

  // Two faults show only in a further launch of the case.
  engine::Outcome launch_as_graded(const Trace& trace, engine::LaunchOptions& options) const {
    const check::Fault fault = trace.subject ? trace.subject->fault : check::Fault::quoted;
    if (fault == check::Fault::unordered_atomics)
      options.checks = check::Options::Checks::atomic_order;
    if (fault != check::Fault::stale_variable)
      return engine::simulate(kernel_, data_.launch, options);
    const lab::Case& before = cases_[lab::case_before(case_, cases_).value()];
    return engine::simulate_after(kernel_, before.make().launch, data_.launch, options).value();
  }

  const engine::Kernel& kernel_;
  std::span<const lab::Case> cases_;
  const lab::Case& case_;
  lab::CaseData data_;
};

using Graded = std::pair<grade::Result, grade::Runnable>;

std::optional<Trace> trace_graded(const lab::Lab& lab, std::span<const lab::Case> cases,
                                  const lab::Case& one, const Graded& graded, const Focus& focus) {
  const auto& [result, built] = graded;
  Trace trace{one.id};
  std::ranges::copy_if(result.findings, std::back_inserter(trace.findings),
                       [&](const check::Finding& finding) { return finding.case_id == one.id; });
  const bool has_run = built.program ? trace_host_call(*built.program, lab, one, focus, trace)
                                     : Replay(*built.kernel, one, cases).fill(focus, trace);
  return has_run ? std::optional(std::move(trace)) : std::nullopt;
}

// Of another case that the grade reports, if the smallest has a drawback and that one has not. The
// choice ignores the focus, so that asking for other threads does not change the case.
std::optional<Trace> trace_in_place_of(const lab::Case& smallest, std::span<const lab::Case> cases,
                                       const Graded& graded, grade::Grader& grader,
                                       grade::Request request, const Focus& focus) {
  const std::vector<grade::Evidence>& evidence = graded.first.evidence;
  if (evidence.size() < 2 || evidence.front().case_id != smallest.id || !graded.second.kernel) {
    return {};
  }
  const std::optional<Trace> poor = trace_graded(*request.lab, cases, smallest, graded, {});
  const Drawback drawback = poor ? poor->drawback() : Drawback::none;
  if (drawback == Drawback::none) return {};
  for (const grade::Evidence& other : std::span(evidence).subspan(1)) {
    const lab::Case& one = *std::ranges::find(cases, other.case_id, &lab::Case::id);
    const bool shows_harm = !other.elements.empty() && one.shape.threads() <= kWholeLaunch;
    if (other.is_timed || (drawback == Drawback::lucky_race && !shows_harm)) continue;

    // The whole grade has merged this case's findings into those of the smallest.
    request.only_case = one.id;
    const Graded alone = grader.grade_and_keep(request);
    if (alone.first.findings.empty()) continue;
    std::optional<Trace> trace = trace_graded(*request.lab, cases, one, alone, {});
    if (!trace || trace->drawback() != Drawback::none) continue;
    if (drawback == Drawback::lucky_race &&
        !check::is_same_cause(trace->findings.front(), poor->findings.front())) {
      continue;
    }
    if (focus != Focus{}) trace = trace_graded(*request.lab, cases, one, alone, focus);
    if (trace) trace->of_smallest = drawback;
    return trace;
  }
  return {};
}

}  // namespace

Traced trace_case(const lab::Workbook& workbook, const grade::Request& request,
                  const Focus& focus) {
  grade::Grader grader(workbook, {.backend = grade::Backend::sim});
  const Graded graded = grader.grade_and_keep(request);
  const grade::Result& result = graded.first;
  if (result.cases_run == 0 || result.verdict == grade::Verdict::not_graded) return {result};
  const std::vector<lab::Case> cases = lab::cases_of(*request.lab, request.seed);
  const lab::Case& one = choose_case(cases, result, request.lab->kernel.is_host());
  if (one.pace) {
    throw support::UserError(
        "the timed case is too large to draw. Leave out --case, or use `clinic profile`.");
  }
  std::optional<Trace> trace = trace_in_place_of(one, cases, graded, grader, request, focus);
  if (!trace) trace = trace_graded(*request.lab, cases, one, graded, focus);
  if (request.only_case && trace && trace->drawback() != Drawback::none) {
    grade::Request whole = request;
    whole.only_case.reset();
    const auto fuller =
        trace_in_place_of(one, cases, grader.grade_and_keep(whole), grader, whole, {});
    if (fuller) trace->fuller_case = fuller->case_id;
  }
  return {result, std::move(trace)};
}

}  // namespace clinic::trace
