#include <fmt/core.h>
#include <unistd.h>

#include "cli/grading_options.hpp"
#include "cli/json_output.hpp"
#include "cli/lab_report.hpp"
#include "cli/trace_options.hpp"
#include "grade/symptoms.hpp"
#include "lab/plan.hpp"
#include "report/trace/page.hpp"
#include "report/wording/wording.hpp"
#include "support/error.hpp"
#include "support/files.hpp"
#include "support/text.hpp"

namespace clinic::cli {
namespace {

using clinic::trace::Trace;
using grade::Result;

class TraceCommand : public Command {
 public:
  std::vector<Option> options() override {
    std::vector<Option> all{
        {.names = "LAB",
         .value = &lab_name_,
         .help = "Its id, its number or its name",
         .required = true},
        {"FILE", &file_, "The file to draw. By default, the lab's kernel.cu"},
        {"--case", &only_case_, "By default, the smallest case that fails, or else a small one",
         "ID"},
        {"--cases", &list_cases_, "List the lab's cases, and draw nothing"},
        grading_.seed_option(),
        {"--out", &page_, "Where the page goes. By default, trace-LAB.html", "FILE"},
        {"--svg", &svg_, "Write one figure in place of the page; - is standard output", "FILE"}};
    for (Option& option : drawn_.options()) all.push_back(std::move(option));
    return all;
  }

  Exit run() override {
    if (lab_name_.ends_with(".cu")) {
      throw support::UserError(fmt::format(
          "'{}' is a file. Name its lab first: trace takes LAB, and then FILE.", lab_name_));
    }
    grade::Request request{.lab = &lab::find_lab(lab_name_), .only_case = only_case_};
    request.seed = grading_.seed.value_or(request.seed);
    if (list_cases_) return list_cases(request);
    if (!page_ && !svg_) page_ = fmt::format("trace-{}.html", request.lab->id);
    refuse_to_replace("--out", page_);
    refuse_to_replace("--svg", svg_);
    const report::trace::Contents contents = drawn_.contents();

    const lab::Workbook workbook = file_ ? lab::Workbook::nearest() : lab::Workbook::current();
    request.source = file_ ? lab::read_source(*file_) : read_kernel(workbook, *request.lab);
    auto [result, trace] = clinic::trace::trace_case(workbook, request, drawn_.focus());
    if (!trace) return explain_absence(result, request);
    drawn_.apply_to(*trace);

    const std::vector<report::NextStep> others = other_cases(result, *trace);
    if (svg_) write(*svg_, report::trace::to_svg(*trace, contents));
    if (page_) {
      report::trace::PageSetting setting{request.source.bytes, contents.filter, others};
      setting.commands.push_back({"grade this launch", command("grade", result, trace->case_id)});
      write(*page_, report::trace::to_page(result, *trace, setting));
    }
    if (page_ != "-" && svg_ != "-") summarise(*trace, others);
    return Exit::pass;
  }

 private:
  static Exit list_cases(const grade::Request& request) {
    for (const lab::Case& one : lab::cases_of(*request.lab, request.seed)) {
      if (one.devices == lab::Case::Devices::gpu) continue;
      fmt::print("{:<22} {:<9} {}\n", one.id, name_of(one.check),
                 grade::describe_launch(one.make().launch));
    }
    return Exit::pass;
  }

  void refuse_to_replace(std::string_view option, const std::optional<std::string>& path) const {
    if (!path || is_fit_for_output(*path, file_)) return;
    throw support::UserError(fmt::format(
        "{} takes the file to write, and '{}' will not do. Give a name such as trace.{}.", option,
        *path, option == "--svg" ? "svg" : "html"));
  }

  static Exit explain_absence(const Result& result, const grade::Request& request) {
    const bool rejected = result.verdict == grade::Verdict::fail;
    fmt::print(
        stderr, "{}\nNothing was drawn, because the kernel {}.\n",
        report::to_text(result, request.source.bytes, report::Style::for_stream(STDERR_FILENO)),
        rejected ? "does not compile" : "could not be run on the simulator");
    return rejected ? Exit::fail : Exit::not_graded;
  }

  [[nodiscard]] std::string command(std::string_view name, const Result& result,
                                    const std::string& case_id) const {
    return fmt::format("{}{} --seed {} --case {}", command_line(name, result.lab),
                       file_ ? " " + path_word(*file_) : "", result.seed, case_id);
  }

  [[nodiscard]] std::vector<report::NextStep> other_cases(const Result& result,
                                                          const Trace& trace) const {
    std::vector<report::NextStep> steps;
    for (const grade::Evidence& other : result.evidence) {
      if (other.case_id == trace.case_id) continue;
      steps.push_back({"draw " + other.label, command("trace", result, other.case_id)});
    }
    return steps;
  }

  static void write(const std::string& path, std::string_view bytes) {
    if (path == "-") return fmt::print("{}", bytes);
    support::write_file(path, bytes);
  }

  void summarise(const Trace& trace, std::span<const report::NextStep> others) const {
    std::string text =
        fmt::format("Case {}, {}: {}.\nOpen {} in a browser.\n", trace.case_id, trace.launch,
                    trace.findings.empty() ? "passes" : report::title_of(trace.findings.front()),
                    path_word(page_.value_or(svg_.value_or(""))));
    for (const auto& [label, line] : others) text += fmt::format("To {}, run: {}\n", label, line);
    fmt::print("{}", support::printable(text));
  }

  std::string lab_name_;
  std::optional<std::string> file_;
  std::optional<std::string> only_case_;
  std::optional<std::string> page_;
  std::optional<std::string> svg_;
  bool list_cases_ = false;
  GradingOptions grading_;
  TraceOptions drawn_;
};

const Registration kTraceCommand("trace", Registration::Group::students,
                                 "Draw what each thread of your kernel reads and writes",
                                 Registration::make<TraceCommand>);

}  // namespace
}  // namespace clinic::cli
