#include "course/sample_course.hpp"

#include <fmt/core.h>

#include "course/grading.hpp"
#include "course/intake.hpp"
#include "course/jobs.hpp"
#include "course/listing.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

namespace clinic::course {
namespace fs = std::filesystem;
namespace {

const lab::Registration kFirst({.id = "01-first", .kernel = {"add_one", "int* out"}});
const lab::Registration kSecond({.id = "02-second", .kernel = {"add_two", "int* out"}});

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
    *result.score += passes ? points : 0;
  }
  result.cases_run = 5;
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
  const std::vector<File> files = read_download(download(), results(), workbook().labs());
  const Layout layout(files, false);
  Assignment assignment{.policy = parse_policy(policy, "course.yaml")};
  if (!roster.empty()) assignment.roster = parse_roster(roster, "roster.csv", layout.lms());
  assignment.destination = destination_in(assignment.roster, column);
  assignment.cohort = build_cohort(layout, assignment.roster, assignment.policy, workbook());
  return assignment;
}

std::string SampleCourse::listing() const {
  // One space after each word makes the expected text easier to write.
  std::string text = listing_of(read().cohort);
  text.erase(
      std::unique(text.begin(), text.end(), [](char a, char b) { return a == ' ' && b == ' '; }),
      text.end());
  return text;
}

Outputs SampleCourse::run() const {
  const Assignment assignment = read();
  const Store store(results(), {.seed = 7}, Store::Access::sole);
  const std::vector<Job> jobs = jobs_of(assignment.cohort);
  grade_jobs(sample_grade, store, pending(jobs, load_records(store, jobs, {}, 1)), false, 2);
  Records records = load_records(store, jobs, {}, 2);
  apply_check_weights(records, assignment.policy);
  return write_outputs(store, assignment, mark(assignment.cohort, records, assignment.policy), 2);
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
