// What run_autograder runs, in the unpacked zip, for each submission to Gradescope.
#include <fmt/core.h>

#include "cli/command.hpp"
#include "cli/lab_report.hpp"
#include "course/autograder.hpp"
#include "course/selection.hpp"
#include "grade/grader.hpp"
#include "support/files.hpp"

namespace clinic::cli {
namespace {

// One student's files, sorted by the rules of a batch.
class Submission {
 public:
  Submission(const std::string& folder, const lab::Workbook& workbook) {
    const std::vector<const lab::Lab*> labs = workbook.labs();
    files_ = course::read_download(folder, {}, labs);
    for (const course::File& file : files_) placed_.files.emplace_back(file.path, &file);
    candidates_ = course::choose_candidates(std::array<const course::Layout::Placed*, 1>{&placed_},
                                            {}, labs, course::Originals(workbook), student_);
  }

  [[nodiscard]] std::optional<compile::Source> source_for(const lab::Lab& lab) const {
    if (!candidates_.contains(lab.id)) return std::nullopt;
    const course::Candidate& chosen = candidates_.at(lab.id).front();
    return compile::Source{chosen.path, chosen.file->text->bytes};
  }

  // A file that could not be opened, and may hold the labs that seem to be missing.
  [[nodiscard]] const std::string& unread() const { return student_.unread; }

  // A line for each file that is not graded, but for a workbook's own.
  [[nodiscard]] std::vector<std::string> remarks() const {
    std::vector<std::string> lines;
    for (const auto& [id, files] : candidates_) {
      for (const course::Candidate& other : std::span(files).subspan(1)) {
        lines.push_back(
            fmt::format("Passed over {}: {} is graded for {}", other.path, files[0].path, id));
      }
    }
    for (const course::Flag& flag : student_.flags) lines.push_back("Passed over " + flag.text);
    return lines;
  }

 private:
  std::vector<course::File> files_;
  course::Layout::Placed placed_;
  course::Student student_;
  course::Candidates candidates_;
};

course::Answer absent(const course::AutograderSettings::Part& part, const std::string& unread) {
  if (!unread.empty()) {
    return {part, grade::Result{.verdict = grade::Verdict::not_graded},
            unread + " could not be opened. Hand in the .cu files themselves.\n"};
  }
  return {part, std::nullopt,
          fmt::format("No file that you handed in holds the kernel {}. Hand in labs/{}/kernel.cu, "
                      "under any name.\n",
                      part.lab->kernel.name, part.lab->id)};
}

class Autograde : public Command {
 public:
  std::vector<Option> options() override {
    return {{.names = "DIR", .value = &folder_, .help = "One submission", .required = true},
            {.names = "JSON", .value = &results_, .help = "Its results", .required = true}};
  }

  Exit run() override {
    const lab::Workbook workbook = lab::Workbook::current();
    const course::AutograderSettings assignment =
        course::read_assignment(workbook.root() / course::kAssignmentFile);
    const Submission submission(folder_, workbook);

    std::vector<course::Answer> answers;
    for (const course::AutograderSettings::Part& part : assignment.parts) {
      const std::optional<compile::Source> source = submission.source_for(*part.lab);
      if (!source) {
        answers.push_back(absent(part, submission.unread()));
        continue;
      }
      // A container sees all of its host's cores, but has half of one and little memory. So: one
      // thread, and a new grader for each lab, since a grader keeps the cases that it has made.
      const grade::Result result = grade::Grader(workbook, {grade::Backend::sim})
                                       .grade({.lab = part.lab,
                                               .source = *source,
                                               .seed = assignment.seed,
                                               .weights = part.weights,
                                               .threads = 1});
      const auto steps = result.verdict == grade::Verdict::fail
                             ? steps_after(result, workbook, {.backend_name = "sim"})
                             : std::vector<report::NextStep>();
      answers.push_back({part, result, report::to_text(result, source->bytes, {}, steps)});
    }
    support::write_file(results_, course::results_json(answers, submission.remarks()));
    return Exit::pass;
  }

 private:
  std::string folder_;
  std::string results_;
};

const Registration kAutogradeCommand("autograde", Registration::Group::machine,
                                     "Grade one submission on behalf of Gradescope",
                                     Registration::make<Autograde>);

}  // namespace
}  // namespace clinic::cli
