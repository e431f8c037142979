#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <cstdio>

#include "cli/grading_options.hpp"
#include "cli/guidance.hpp"
#include "cli/lab_report.hpp"
#include "cli/output_file.hpp"
#include "report/json/json.hpp"
#include "study/progress.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

namespace clinic::cli {
namespace {

using grade::Result;
using grade::Verdict;

lab::Weights weights_from(const std::string& text) {
  std::vector<int> points;
  int sum = 0;
  for (const std::string_view part : support::split(text, ',')) {
    const bool is_points = support::is_digits(part) && part.size() <= 3;
    sum += points.emplace_back(is_points ? support::leading_number(part) : 101);
  }
  if (points.size() != lab::kChecks.size() || sum != 100) {
    throw support::UserError(
        "--weights takes the points of reported, shapes, edges, budget and scale, which add up to "
        "100, as in 10,50,20,20,0.");
  }
  return {points[0], points[1], points[2], points[3], points[4]};
}

class Grade {
 public:
  Exit run(const Parse& parse) {
    parse({{"LAB", &lab_name_, "Its id, its number or its name. By default, every lab"},
           {"FILE", &file_, "The file to grade. By default, the lab's kernel.cu"},
           grading_.backend_option(),
           grading_.seed_option(),
           {"--case", &only_case_, "Run only this case, and show what the kernel prints", "ID"},
           {"--weights", &weights_, "A course's points for the five checks, as in 10,50,20,20,0",
            "N,N,N,N,N"},
           json_.option(),
           {"--timings", &timings_, "Say where the time went, on standard error"}});

    json_.refuse_to_replace(file_);
    if (lab_name_) return grade_one(lab_before_file("grade", *lab_name_));
    if (only_case_) {
      throw support::UserError("a case belongs to one lab. Name the lab before --case.");
    }
    lab::require_every_lab();
    return grade_all(lab::Workbook::current());
  }

 private:
  [[nodiscard]] grade::Request request_for(const lab::Lab& lab,
                                           const lab::Workbook& workbook) const {
    grade::Request request{.lab = &lab,
                           .source = file_ ? lab::read_source(*file_) : read_kernel(workbook, lab),
                           .only_case = only_case_};
    request.seed = grading_.seed.value_or(request.seed);
    if (weights_) request.weights = weights_from(*weights_);
    return request;
  }

  // Text for a person gives way to JSON on standard output.
  void say(std::string_view text) const {
    if (!json_.takes_standard_output()) fmt::print("{}", text);
    std::fflush(stdout);
  }

  void show(const Result& result, const grade::Request& request,
            const lab::Workbook& workbook) const {
    say(report::to_text(result, request.source.bytes, style_,
                        steps_after(result, workbook, {file_, grading_.backend_name})));
    if (!timings_) return;
    const auto [compiling, simulating, opening_gpu, on_gpu] = result.timings;
    fmt::print(
        stderr,
        "compiling {:.3f} s, simulating {:.3f} s, opening the GPU {:.3f} s, on the GPU {:.3f} s\n",
        compiling, simulating, opening_gpu, on_gpu);
  }

  [[nodiscard]] Exit grade_one(const lab::Lab& lab) const {
    const lab::Workbook workbook = file_ ? lab::Workbook::nearest() : lab::Workbook::current();
    const grade::Request request = request_for(lab, workbook);
    const Result result = grade::Grader(workbook, {grading_.backend()}).grade(request);
    if (!file_ && !weights_) study::Progress(workbook).record(lab, result, request.source.bytes);
    show(result, request, workbook);
    if (!file_ && !only_case_ && !weights_ && result.verdict == Verdict::pass &&
        (&lab == workbook.labs().back() || study::Progress(workbook).all_passed())) {
      say(ending_text(workbook, style_));
    }
    json_.write(report::to_json(result));
    return exit_for(result.verdict);
  }

  [[nodiscard]] Exit grade_all(const lab::Workbook& workbook) const {
    std::vector<grade::Request> requests;
    for (const lab::Lab* lab : workbook.labs()) requests.push_back(request_for(*lab, workbook));

    grade::Grader grader(workbook, {grading_.backend()});
    std::vector<Result> results;
    const auto count = [&](Verdict verdict) {
      return std::ranges::count(results, verdict, &Result::verdict);
    };
    bool was_brief = false;
    for (const grade::Request& request : requests) {
      Result result = grader.grade(request);
      if (!weights_) study::Progress(workbook).record(*request.lab, result, request.source.bytes);
      const bool brief = result.verdict == Verdict::fail && count(Verdict::fail) > 0 &&
                         workbook.untouched(*request.lab);
      if (!results.empty() && !(brief && was_brief)) {
        say(fmt::format("\n{}\n", style_.dim(std::string(style_.width, '-'))));
      }
      if (brief) {
        say(unstarted_line(result, workbook, style_) + "\n");
      } else {
        show(result, request, workbook);
      }
      was_brief = brief;
      results.push_back(std::move(result));
    }

    if (!weights_ && count(Verdict::pass) == std::ssize(results)) {
      say(ending_text(workbook, style_));
    }
    const auto unjudged = count(Verdict::not_graded);
    say(fmt::format("\n{} of {} passed{}.\n", count(Verdict::pass),
                    support::counted(results.size(), "lab"),
                    unjudged > 0 ? fmt::format("; {} not graded", unjudged) : ""));
    json_.write(report::to_json(results));
    if (count(Verdict::fail) > 0) return Exit::fail;
    return unjudged > 0 ? Exit::not_graded : Exit::pass;
  }

  std::optional<std::string> lab_name_;
  std::optional<std::string> file_;
  std::optional<std::string> only_case_;
  std::optional<std::string> weights_;
  bool timings_ = false;
  GradingOptions grading_;
  JsonOutput json_;
  report::Style style_ = report::Style::for_stream(STDOUT_FILENO);
};

const Registration kGradeCommand("grade", Registration::Group::students,
                                 "Grade one lab, or every lab, and say what is wrong",
                                 [](const Parse& parse) { return Grade().run(parse); });

}  // namespace
}  // namespace clinic::cli
