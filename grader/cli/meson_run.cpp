// What `meson test` runs for each lab. Each lab is a process of its own, so the labs of one run
// share a file. From it the last lab repeats the current lab's diagnosis, which Meson's lines about
// the other labs have long since pushed off the screen.
#include <fmt/core.h>
#include <unistd.h>

#include <cstdlib>
#include <filesystem>
#include <sstream>

#include "cli/command.hpp"
#include "cli/guidance.hpp"
#include "cli/lab_report.hpp"
#include "grade/grader.hpp"
#include "study/progress.hpp"
#include "support/error.hpp"
#include "support/files.hpp"
#include "support/text.hpp"

namespace clinic::cli {
namespace {
namespace fs = std::filesystem;

// Meson reads us through a pipe, so the terminal is taken to be the smallest usual one. Of its 24
// lines, Meson 1.0.1 fills 12 after the last test, and the shell's prompt fills one.
constexpr report::Style kSmallScreen{.width = 80};
constexpr std::size_t kRecapLines = 11;

// The tests of one run have one parent. Its start time tells it from a later one of the same id.
std::string name_of_this_run() {
  constexpr int kFieldsBeforeStartTime = 19;
  const std::string stat = support::read_file(fmt::format("/proc/{}/stat", ::getppid()));
  std::size_t field = stat.rfind(')') + 2;
  for (int i = 0; i < kFieldsBeforeStartTime; ++i) field = stat.find(' ', field) + 1;
  return fmt::format("{}-{}", ::getppid(), stat.substr(field, stat.find(' ', field) - field));
}

// What the labs that this run has graded so far have to tell the next.
struct RunNotes {
  std::string run = name_of_this_run();
  std::size_t graded = 0;
  std::size_t passed = 0;
  std::size_t failed = 0;
  std::string recap;

  static RunNotes read(const fs::path& file) {
    RunNotes notes;
    std::istringstream held(fs::exists(file) ? support::read_file(file) : "");
    if (std::string run; held >> run && run == notes.run) {
      (held >> notes.graded >> notes.passed >> notes.failed).ignore();
      std::getline(held, notes.recap, '\0');
    }
    return notes;
  }

  void write(const fs::path& file) const {
    support::write_file(file, fmt::format("{} {} {} {}\n{}", run, graded, passed, failed, recap));
  }
};

// Meson starts us in the workbook, and leaves PWD as the student's shell set it.
bool typed_in_this_folder() {
  const char* typed_in = std::getenv("PWD");
  std::error_code absent;
  return typed_in != nullptr && fs::equivalent(typed_in, ".", absent);
}

// At most `room` lines from the start of a report, without the blank ones. A section is cut short
// only if too little stands before it, as when a wrong output is explained by its launch.
std::string opening_of(std::string_view report, std::size_t room) {
  constexpr std::size_t kEnoughLines = 4;
  std::string text;
  std::size_t lines = 0;
  std::size_t whole_sections = std::string::npos;
  for (const std::string_view line : support::split_lines(report)) {
    if (line.empty()) {
      if (lines >= kEnoughLines) whole_sections = text.size();
    } else if (++lines > room) {
      return text.substr(0, whole_sections);
    } else {
      text += fmt::format("{}\n", line);
    }
  }
  return text;
}

std::string recap_of(const grade::Result& result, std::string_view source,
                     std::vector<report::NextStep> steps) {
  // A trace is the step that a student can best do without.
  std::erase_if(steps, [](const auto& step) { return step.label == "see"; });
  return opening_of(report::to_brief_text(result, source, kSmallScreen),
                    kRecapLines - steps.size()) +
         report::steps_text(steps, kSmallScreen);
}

struct Outcome {
  Exit exit = Exit::pass;
  std::string recap;
};

Outcome grade_and_show(const lab::Workbook& workbook, const lab::Lab& lab, bool after_a_failure) {
  const grade::Request request{.lab = &lab, .source = read_kernel(workbook, lab)};
  const grade::Result result = grade::Grader(workbook).grade(request);
  study::Progress(workbook).record(lab, result, request.source.bytes);

  std::vector<report::NextStep> steps = steps_after(result, workbook);
  if (!steps.empty() && !typed_in_this_folder()) {
    steps.insert(steps.begin(), {"first", "cd " + support::shell_quote(workbook.root().string())});
  }
  const bool failed = result.verdict == grade::Verdict::fail;
  if (failed && after_a_failure && workbook.untouched(lab)) {
    fmt::print("{}\n", unstarted_line(result, workbook, kSmallScreen));
  } else {
    fmt::print("{}", report::to_text(result, request.source.bytes, kSmallScreen, steps));
  }

  if (result.verdict == grade::Verdict::pass) return {};
  return {failed ? Exit::fail : Exit::meson_skip, recap_of(result, request.source.bytes, steps)};
}

Exit run_meson_test(const Parse& parse) {
  std::string lab_name;
  std::string notes_file;
  parse({{"LAB", &lab_name, "The lab to grade"},
         {"NOTES", &notes_file, "A file that the tests of one run share"}});

  const lab::Workbook workbook = lab::Workbook::current();
  const lab::Lab& lab = lab::find_lab(lab_name);
  RunNotes notes = RunNotes::read(notes_file);
  Outcome outcome;
  try {
    outcome = grade_and_show(workbook, lab, notes.failed > 0);
  } catch (const support::UserError& error) {
    outcome = {Exit::usage, kSmallScreen.paragraph("clinic: ", error.what())};
    fmt::print("{}", outcome.recap);
  }

  if (outcome.exit == Exit::fail) ++notes.failed;
  if (outcome.exit == Exit::pass) {
    ++notes.passed;
  } else if (notes.recap.empty() || &lab == &study::Progress(workbook).current()) {
    notes.recap = outcome.recap;
  }
  if (++notes.graded == workbook.labs().size() && !notes.recap.empty()) {
    fmt::print("\n{} of {} passed. The lab to work on:\n\n{}", notes.passed,
               support::counted(notes.graded, "lab"), notes.recap);
  } else if (notes.passed == workbook.labs().size()) {
    fmt::print("{}", ending_text(workbook, kSmallScreen));
  }
  notes.write(notes_file);
  return outcome.exit;
}

const Registration kMesonTestCommand("meson-test", Registration::Group::machine,
                                     "Grade one lab on behalf of `meson test`", run_meson_test);

}  // namespace
}  // namespace clinic::cli
