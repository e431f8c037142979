// A picture that told another story than the verdict would be worse than none.
#include <doctest/doctest.h>

#include <algorithm>
#include <cmath>

#include "audit/labs_under_test.hpp"
#include "audit/samples.hpp"
#include "report/trace/page.hpp"
#include "report/wording/wording.hpp"
#include "testing/environment.hpp"
#include "testing/shell.hpp"
#include "trace/tracer.hpp"

namespace clinic::report::trace {
namespace {

using check::Kind;
using clinic::trace::Drawback;
using testing::has;

std::vector<Touch> touches_of(const Trace& trace) {
  std::vector<Touch> touches;
  for (const Step& step : trace.steps) std::ranges::copy(step.touches, std::back_inserter(touches));
  return touches;
}

void check_marks(const Trace& trace) {
  const auto has_finding = [&](Kind kind) {
    return std::ranges::count(trace.findings, kind, &check::Finding::kind) != 0;
  };
  std::set<Mark> marks;
  for (const Touch& touch : touches_of(trace)) marks.insert(touch.mark);
  if (marks.contains(Mark::race)) {
    CHECK(
        (has_finding(Kind::race) || trace.findings.at(0).fault == check::Fault::unordered_atomics));
  }
  if (marks.contains(Mark::unwritten)) CHECK(has_finding(Kind::uninitialized));
  if (marks.contains(Mark::stray)) {
    CHECK((has_finding(Kind::out_of_bounds) || has_finding(Kind::wrong_result)));
  }
}

// Where nothing races, an element holds what its writer stored.
void check_values(const Trace& trace) {
  if (!trace.findings.empty()) return;
  CHECK(std::ranges::all_of(touches_of(trace), [](const Touch& touch) {
    return touch.own.state != Value::State::known || std::isnan(touch.own.number) ||
           touch.own.number == touch.value.number;
  }));
}

// The smallest case gives way only to one that has no drawback.
void check_choice(const Trace& trace, const grade::Result& result) {
  CHECK((trace.case_id == result.evidence.at(0).case_id) == (trace.of_smallest == Drawback::none));
  if (trace.of_smallest != Drawback::none) CHECK(trace.drawback() == Drawback::none);
}

void check_first_finding(const Trace& trace) {
  const check::Finding& finding = trace.findings.at(0);
  if (finding.kind == Kind::divergent_barrier || finding.kind == Kind::timeout) {
    CHECK(std::ranges::any_of(trace.steps, [](const Step& step) { return !step.halts.empty(); }));
  } else if (finding.element && finding.line()) {
    CHECK(std::ranges::any_of(touches_of(trace), [&](const Touch& touch) {
      const Array& array = trace.arrays[touch.array];
      return touch.is_blamed && touch.line == finding.line() &&
             (array.space == check::Space::none ||
              has(title_of(finding), element_text(array, touch.index)));
    }));
  }
}

// Of host code. A finding that lies in a launch is the subject, and is checked as any kernel's.
void check_history(const Trace& trace) {
  const clinic::trace::HostCall& call = trace.host.value();
  CHECK(trace.steps.empty() == (call.launch_count == 0));
  if (trace.findings.empty()) return;
  const check::Finding& finding = trace.findings.front();
  if (finding.fault == check::Fault::missing_wait) {
    CHECK(std::ranges::count_if(call.operations,
                                [](const auto& one) { return !one.unordered_with.empty(); }) >= 2);
  }
  if (!finding.launch) return;
  CHECK(trace.shape == finding.launch->shape);
  check_first_finding(trace);
}

void check_output(const Trace& trace, const grade::Evidence& evidence) {
  const auto output =
      std::ranges::find_if(trace.outputs, [](const auto& one) { return !one.wrong.empty(); });
  REQUIRE((output == trace.outputs.end()) == evidence.elements.empty());
  if (evidence.elements.empty()) return;
  const std::int64_t index = output->wrong.front();
  CHECK(has(evidence.elements[0].name, element_text(trace.arrays[output->array], index)));
  const Value got = output->got[index];
  if (got.state == Value::State::known && std::isfinite(got.number)) {
    CHECK(got.number == doctest::Approx(std::stod(evidence.elements[0].got)));
  }
}

}  // namespace

TEST_CASE("every sample's trace agrees with its verdict") {
  const lab::Workbook workbook(testing::source_root());
  for (const lab::Lab* lab : audit::labs_under_test(workbook)) {
    for (const audit::Sample& sample :
         audit::read_samples(workbook.starter(*lab).parent_path() / "samples")) {
      const grade::Request request{lab, sample.source, 7};
      INFO(request.source.name);
      const auto [result, traced] = clinic::trace::trace_case(workbook, request, {});
      if (!traced) {
        CHECK(result.findings.at(0).kind == Kind::compile_error);
        continue;
      }
      const Trace& trace = *traced;
      check_marks(trace);
      check_values(trace);
      CHECK(to_page(result, trace, {request.source.bytes}).size() < 2'000'000);
      REQUIRE(trace.findings.empty() ==
              (result.verdict == grade::Verdict::pass || result.evidence.at(0).is_timed));
      if (trace.host) check_history(trace);
      if (trace.findings.empty()) continue;
      check_choice(trace, result);
      if (!trace.host) check_first_finding(trace);
      const auto evidence =
          std::ranges::find(result.evidence, trace.case_id, &grade::Evidence::case_id);
      REQUIRE(evidence != result.evidence.end());
      check_output(trace, *evidence);
    }
  }
}

}  // namespace clinic::report::trace
