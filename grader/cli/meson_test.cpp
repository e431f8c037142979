// What `meson test` runs for each lab. It differs from `grade` in its exit statuses, which are
// Meson's, and in having to learn from a file whether an earlier lab of the same run has failed.
#include <fmt/core.h>
#include <unistd.h>

#include <cstdlib>
#include <filesystem>

#include "cli/command.hpp"
#include "cli/lab_report.hpp"
#include "grade/grader.hpp"
#include "study/progress.hpp"
#include "support/files.hpp"
#include "support/text.hpp"

namespace clinic::cli {
namespace {
namespace fs = std::filesystem;

// The tests of one run have one parent. Its start time tells it from a later one of the same id.
std::string name_of_this_run() {
  constexpr int kFieldsBeforeStartTime = 19;
  const std::string stat = support::read_file(fmt::format("/proc/{}/stat", ::getppid()));
  std::size_t field = stat.rfind(')') + 2;
  for (int i = 0; i < kFieldsBeforeStartTime; ++i) field = stat.find(' ', field) + 1;
  return fmt::format("{} {}\n", ::getppid(), stat.substr(field, stat.find(' ', field) - field));
}

// The lab that failed first in this run, which may be this one. The marker holds both names.
std::string note_failure(const fs::path& marker, const std::string& lab) {
  const std::string run = name_of_this_run();
  const std::string held = fs::exists(marker) ? support::read_file(marker) : "";
  if (held.starts_with(run)) return held.substr(run.size());
  support::write_file(marker, run + lab);
  return lab;
}

// Meson starts us in the workbook, and leaves PWD as the student's shell set it.
bool typed_in_this_folder() {
  const char* typed_in = std::getenv("PWD");
  std::error_code absent;
  return typed_in != nullptr && fs::equivalent(typed_in, ".", absent);
}

class MesonTest : public Command {
 public:
  std::vector<Option> options() override {
    return {{.names = "LAB", .value = &lab_name_, .help = "The lab to grade", .required = true},
            {.names = "MARKER",
             .value = &marker_,
             .help = "A file in which the tests of one run note their first failure",
             .required = true}};
  }

  Exit run() override {
    const lab::Workbook workbook = lab::Workbook::current();
    const lab::Lab& lab = lab::find_lab(lab_name_);
    const grade::Request request{.lab = &lab, .source = read_kernel(workbook, lab)};
    const grade::Result result = grade::Grader(workbook).grade(request);
    study::Progress(workbook).record(lab, result, request.source.bytes);

    const bool failed = result.verdict == grade::Verdict::fail;
    const auto style = report::Style::for_stream(STDOUT_FILENO);
    const std::string first = failed ? note_failure(marker_, lab.id) : lab.id;
    if (first != lab.id && workbook.untouched(lab)) {
      // Meson's own lines about each test soon push that report off the screen.
      fmt::print("{}; see {}, above\n", unstarted_line(result, workbook, style), first);
      return Exit::fail;
    }
    std::vector<report::NextStep> steps = steps_after(result, workbook);
    if (!steps.empty() && !typed_in_this_folder()) {
      steps.insert(steps.begin(),
                   {"first", "cd " + support::shell_quote(workbook.root().string())});
    }
    fmt::print("{}", report::to_text(result, request.source.bytes, style, steps));
    if (result.verdict == grade::Verdict::not_graded) return Exit::meson_skip;
    return failed ? Exit::fail : Exit::pass;
  }

 private:
  std::string lab_name_;
  std::string marker_;
};

const Registration kMesonTestCommand("meson-test", Registration::Group::machine,
                                     "Grade one lab on behalf of `meson test`",
                                     Registration::make<MesonTest>);

}  // namespace
}  // namespace clinic::cli
