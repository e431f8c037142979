#include "course/sample_course.hpp"

#include <fmt/core.h>

#include "course/csv.hpp"
#include "course/grading.hpp"
#include "course/jobs.hpp"
#include "course/listing.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

namespace clinic::course {
namespace fs = std::filesystem;
namespace {

const lab::Registration kFirst({.id = "01-first", .kernel = {"add_one", "int* out"}});
const lab::Registration kSecond({.id = "02-second", .kernel = {"add_two", "int* out"}});

// One space after each word makes the expected text easier to write.
std::string with_single_spaces(std::string text) {
  text.erase(
      std::unique(text.begin(), text.end(), [](char a, char b) { return a == ' ' && b == ' '; }),
      text.end());
  return text;
}

}  // namespace

std::string first(std::string_view body) {
  return fmt::format("__global__ void add_one(int* out) {{\n  {};\n}}\n", body);
}

std::string second(std::string_view body) {
  return fmt::format("__global__ void add_two(int* out) {{\n  {};\n}}\n", body);
}

grade::Result sample_grade(const grade::Request& request) {
  using Status = grade::CheckResult::Status;
  const auto says = [&](const char* word) { return support::contains(request.source.bytes, word); };
  grade::Result result{.lab = request.lab->id, .file = request.source.name, .seed = request.seed};
  if (says("lost")) {
    result.problem = "the GPU was lost";
    return result;
  }
  const int passed = says("right") ? 5 : says("slow") ? 3 : 0;
  result.verdict = passed == 5 ? grade::Verdict::pass : grade::Verdict::fail;
  result.score = 0;
  for (const lab::Check check : lab::kChecks) {
    const bool passes = static_cast<int>(check) < passed;
    const int points = lab::Weights().of(check);
    result.checks.push_back({check, passes ? Status::passed : Status::failed, points, 1});
    if (check == lab::Check::budget && says("nearly")) {
      result.checks.back().share = 0.5;
      result.speed = {
          "<<<9, 256>>>", 20, 10, false, {{3.2, ""}, {2.5, "a tile"}, {1.25, "wide loads"}}};
    }
    if (check == lab::Check::scale && result.speed) result.checks.back().status = Status::skipped;
    *result.score += result.checks.back().earned();
  }
  result.cases_run = 5;
  if (says("timed")) {
    result.gpu = "NVIDIA H100 80GB HBM3";
    result.microseconds = {"<<<9, 256>>>", passed == 5 ? 9.0 : 22.0, 8.5};
  }
  if (passed < 5) {
    result.findings = {{.kind = passed == 0 ? check::Kind::race : check::Kind::budget,
                        .details = {"a fault"},
                        .sites = {{{request.source.name, 2}}}}};
  }
  return result;
}

SampleCourse::SampleCourse() {
  fs::create_directories(download());
  for (const lab::Lab* lab : {&lab::find_lab("1"), &lab::find_lab("2")}) {
    const auto source = lab->id == "01-first" ? first : second;
    support::write_file(workbook().starter(*lab), source("starter"));
    support::write_file(workbook().solution(*lab), source("right, and secret"));
  }
}

void SampleCourse::add(const std::string& path, std::string_view bytes, int age) const {
  static const auto now = fs::file_time_type::clock::now();
  support::write_file(download() / path, bytes);
  fs::last_write_time(download() / path, now - std::chrono::seconds(age));
}

Assignment SampleCourse::read() const {
  Inputs inputs{download(), results(), std::nullopt, settings, replaces};
  inputs.settings.course_file = folder_.path() / "course.yaml";
  support::write_file(*inputs.settings.course_file, policy);
  if (!roster.empty()) inputs.roster = folder_.path() / "roster.csv";
  if (!roster.empty()) support::write_file(*inputs.roster, roster);
  return read_assignment(inputs, workbook());
}

std::string SampleCourse::listing() const { return with_single_spaces(listing_of(read().cohort)); }

std::string SampleCourse::grades_of(const std::string& student) const {
  run();
  for (const auto& [line, cells] : parse_csv(output("grades.csv"), ',', "grades.csv")) {
    if (cells[0] == student)
      return std::string(support::trim(csv_line(std::span(cells).subspan(2))));
  }
  return "";
}

std::string SampleCourse::review() const {
  run();
  const Assignment assignment = read();
  const Store store(results(), assignment.settings, Store::Access::sole);
  Records records = load_records(store, jobs_of(assignment.cohort), {}, 1);
  const std::string text = review_of(assignment.cohort, rows_of(assignment, records), {});
  return with_single_spaces(support::replaced(text, "\n", " "));
}

void SampleCourse::clear() const {
  fs::remove_all(download());
  fs::create_directories(download());
}

Outputs SampleCourse::run() const {
  const Assignment assignment = read();
  const Store store(results(), assignment.settings, Store::Access::sole);
  store_uploads(store, assignment, 2);
  const std::vector<Job> jobs = jobs_of(assignment.cohort);
  grade_jobs(sample_grade, store, pending(jobs, load_records(store, jobs, {}, 1)), false, 2);
  Records records = load_records(store, jobs, {}, 2);
  return write_outputs(store, assignment, rows_of(assignment, records), workbook(), 2);
}

std::string SampleCourse::output(const std::string& name) const {
  return support::read_file(results() / name);
}

std::string complaint_of(const std::function<void()>& call) {
  try {
    call();
  } catch (const support::UserError& error) {
    return error.what();
  }
  return "";
}

}  // namespace clinic::course
