#include <fmt/core.h>
#include <unistd.h>

#include "cli/grading_options.hpp"
#include "cli/lab_report.hpp"
#include "cli/output_file.hpp"
#include "cli/trace_options.hpp"
#include "grade/symptoms.hpp"
#include "lab/plan.hpp"
#include "report/trace/page.hpp"
#include "report/wording/wording.hpp"
#include "support/text.hpp"

namespace clinic::cli {
namespace {

using clinic::trace::Trace;
using grade::Result;

Exit list_cases(const grade::Request& request) {
  for (const lab::Case& one : lab::cases_of(*request.lab, request.seed)) {
    if (one.devices == lab::Case::Devices::gpu || one.pace) continue;
    fmt::print("{:<22} {:<9} {}\n", one.id, name_of(one.check),
               grade::describe_launch(one.make().launch));
  }
  return Exit::pass;
}

Exit explain_absence(const Result& result, const grade::Request& request) {
  const bool rejected = result.verdict == grade::Verdict::fail;
  fmt::print(
      stderr, "{}\nNothing was drawn, because the kernel {}.\n",
      report::to_text(result, request.source.bytes, report::Style::for_stream(STDERR_FILENO)),
      rejected ? "does not compile" : "could not be run on the simulator");
  return rejected ? Exit::fail : Exit::not_graded;
}

void summarise(const Trace& trace, const std::string& path,
               std::span<const report::NextStep> others) {
  std::string text = fmt::format(
      "Case {}, {}: {}.\nOpen {} in a browser.\n", trace.case_id, report::trace::case_text(trace),
      trace.findings.empty() ? "passes" : report::title_of(trace.findings.front()),
      path_word(path));
  for (const auto& [label, line] : others) text += fmt::format("To {}, run: {}\n", label, line);
  fmt::print("{}", support::printable(text));
}

Exit run_trace(const Parse& parse) {
  std::string lab_name;
  std::optional<std::string> file;
  std::optional<std::string> only_case;
  bool lists_cases = false;
  GradingOptions grading;
  OutputFile page{"--out", "trace.html"};
  OutputFile svg{"--svg", "trace.svg"};
  TraceOptions drawn;
  std::vector<Option> options{
      {"LAB", &lab_name, "Its id, its number or its name"},
      {"FILE", &file, "The file to draw. By default, the lab's kernel.cu"},
      {"--case", &only_case, "By default, the smallest case that fails, or else a small one", "ID"},
      {"--cases", &lists_cases, "List the lab's cases, and draw nothing"},
      grading.seed_option(),
      page.option("Where the page goes. By default, trace-LAB.html"),
      svg.option("Write one figure in place of the page; - is standard output")};
  for (Option& option : drawn.options()) options.push_back(std::move(option));
  parse(options);

  grade::Request request{.lab = &lab_before_file("trace", lab_name), .only_case = only_case};
  request.seed = grading.seed.value_or(request.seed);
  if (lists_cases) return list_cases(request);
  if (!page.path && !svg.path) page.path = fmt::format("trace-{}.html", request.lab->id);
  page.refuse_to_replace(file);
  svg.refuse_to_replace(file);
  const report::trace::Contents contents = drawn.contents();

  const lab::Workbook workbook = file ? lab::Workbook::nearest() : lab::Workbook::current();
  request.source = file ? lab::read_source(*file) : read_kernel(workbook, *request.lab);
  auto [result, trace] = clinic::trace::trace_case(workbook, request, drawn.focus());
  if (!trace) return explain_absence(result, request);
  drawn.apply_to(*trace);

  const auto command = [&](std::string_view name, const std::string& case_id) {
    return fmt::format("{}{} --seed {} --case {}", command_line(name, request.lab->id),
                       file ? " " + path_word(*file) : "", request.seed, case_id);
  };
  std::vector<report::NextStep> others;
  for (const grade::Evidence& other : result.evidence) {
    if (other.case_id == trace->case_id || other.is_timed) continue;
    const char* article = other.label.starts_with("smallest") ? "the " : "";
    others.push_back(
        {fmt::format("draw {}{}", article, other.label), command("trace", other.case_id)});
  }
  if (!trace->fuller_case.empty()) {
    others.push_back({"draw a launch that shows more", command("trace", trace->fuller_case)});
  }
  if (svg.path) svg.write(report::trace::to_svg(*trace, contents));
  if (page.path) {
    report::trace::PageSetting setting{request.source.bytes, contents.filter, others};
    setting.commands.push_back(
        {trace->host ? "grade this call" : "grade this launch", command("grade", trace->case_id)});
    page.write(report::trace::to_page(result, *trace, setting));
  }
  if (!page.takes_standard_output() && !svg.takes_standard_output()) {
    summarise(*trace, page.path ? *page.path : *svg.path, others);
  }
  return Exit::pass;
}

const Registration kTraceCommand("trace", Registration::Group::students,
                                 "Draw what each thread of your kernel reads and writes",
                                 run_trace);

}  // namespace
}  // namespace clinic::cli
