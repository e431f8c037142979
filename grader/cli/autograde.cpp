// What run_autograder runs, in the unpacked zip, for each submission to Gradescope.
#include <fmt/core.h>

#include <utility>

#include "cli/command.hpp"
#include "cli/lab_report.hpp"
#include "course/autograder.hpp"
#include "course/selection.hpp"
#include "grade/grader.hpp"
#include "support/files.hpp"

namespace clinic::cli {
namespace {

// A line for each file that is not graded, but for a workbook's own.
std::vector<std::string> passed_over(const course::Candidates& candidates,
                                     const course::Student& student) {
  std::vector<std::string> lines;
  for (const auto& [id, files] : candidates) {
    for (const course::Candidate& other : std::span(files).subspan(1)) {
      lines.push_back(
          fmt::format("Passed over {}: {} is graded for {}", other.path, files[0].path, id));
    }
  }
  for (const course::Flag& flag : student.flags) lines.push_back("Passed over " + flag.text);
  return lines;
}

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

Exit run_autograde(const Parse& parse) {
  std::string folder;
  std::string results;
  parse({{"DIR", &folder, "One submission"}, {"JSON", &results, "Its results"}});

  const lab::Workbook workbook = lab::Workbook::current();
  const course::AutograderSettings assignment =
      course::read_autograder_settings(workbook.root() / course::kAssignmentFile);

  // The student's files are sorted by the rules of a batch.
  const std::vector<course::File> files = course::read_download(folder, {}, workbook.labs());
  course::Layout::Placed upload;
  for (const course::File& file : files) upload.files.emplace_back(file.path, &file);
  course::Student student;
  const course::Candidates candidates = course::choose_candidates(
      std::array{&std::as_const(upload)}, {}, workbook.labs(), workbook, student);

  std::vector<course::Answer> answers;
  for (const course::AutograderSettings::Part& part : assignment.parts) {
    if (!candidates.contains(part.lab->id)) {
      answers.push_back(absent(part, student.unread));
      continue;
    }
    const course::Candidate& chosen = candidates.at(part.lab->id).front();
    const compile::Source source{chosen.path, chosen.file->text->bytes};
    // A container sees all of its host's cores, but has half of one and little memory. So: one
    // thread, and a new grader for each lab, since a grader keeps the cases that it has made.
    const grade::Result result = grade::Grader(workbook, {grade::Backend::sim})
                                     .grade({.lab = part.lab,
                                             .source = source,
                                             .seed = assignment.seed,
                                             .weights = part.weights,
                                             .threads = 1});
    const auto steps = result.verdict == grade::Verdict::fail
                           ? steps_after(result, workbook, {.backend_name = "sim"})
                           : std::vector<report::NextStep>();
    answers.push_back({part, result, report::to_text(result, source.bytes, {}, steps)});
  }
  support::write_file(results, course::results_json(answers, passed_over(candidates, student)));
  return Exit::pass;
}

const Registration kAutogradeCommand("autograde", Registration::Group::machine,
                                     "Grade one submission on behalf of Gradescope", run_autograde);

}  // namespace
}  // namespace clinic::cli
