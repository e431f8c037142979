#include "course/outputs.hpp"

#include <doctest/doctest.h>

#include "course/autograder.hpp"
#include "course/review_html.hpp"
#include "course/sample_course.hpp"
#include "course/statistics_html.hpp"
#include "testing/shell.hpp"

using namespace clinic::course;
using clinic::testing::has;

TEST_CASE("the report counts the class, and keeps those with no score apart") {
  SampleCourse course;
  course.roster = "id,name\na,Émile\nb,<img src=x>\nc,Cy\nd,Di\ne,Ed\n";
  course.add("a/k.cu", first());
  course.add("b/<img src=y>.cu", first("<img src=z>"));
  course.add("c/k.cu", first("slow"));
  course.add("e/k.cu", first("lost"));
  course.run();
  const std::string page = course.output("report.html");
  CHECK(has(page, "mean 56.7, median 70.0"));
  CHECK(has(page, "<tr><th>01-first<td>3<td>1<td>1<td>56.7"));
  CHECK(has(page, ">2 of 3<td class=\"rate\" style=\"--size:33\">1 of 3"));
  CHECK(has(page, "e (Ed)</button> 01-first: the GPU was lost"));
  CHECK(!has(page, "<img"));
}

TEST_CASE("a skipped check is not counted as a failure") {
  using Status = clinic::grade::CheckResult::Status;
  using clinic::lab::Check;
  const clinic::lab::Lab* lab = &clinic::lab::find_lab("1");
  const Record passed{
      .result = {.score = 90,
                 .checks = {{Check::budget, Status::passed}, {Check::scale, Status::skipped}}}};
  const Record skipped{
      .result = {.score = 0,
                 .checks = {{Check::budget, Status::skipped}, {Check::scale, Status::skipped}}}};
  const std::vector<Row> rows{{.labs = {{{}, lab, nullptr, &passed}}},
                              {.labs = {{{}, lab, nullptr, &skipped}}}};
  CHECK(has(part_rows_html(statistics_of(std::vector{lab}, rows)),
            R"("--size:100">1 of 1<small>1 skipped</small><td>–<small>2 skipped</small>)"));
}

TEST_CASE("the report shows the parts that staff mark, and a total past 100") {
  SampleCourse course;
  course.add("a/k.cu", first());
  course.add("b/k.cu", first());
  course.policy =
      "staff_parts: {report: {out_of: 20}}\n"
      "students: {a: {scores: {report: 20}, extra_credit: 15}, b: {scores: {report: 10}}}";
  course.run();
  const std::string page = course.output("report.html");
  CHECK(has(page, "<tr><th>report<td>2<td>0<td>0<td>15.0"));
  CHECK(has(page, "<tr><th>extra credit<td>1<td>0<td>0<td>15.0"));
  CHECK(has(page, R"(<td class="mark good">115)"));
  CHECK(has(page, "<small>100+</small>"));
}

TEST_CASE(
    "in a class of 1,000, pressing flags come first and unfolded, and a remedy is said once") {
  using enum Flag::Kind;
  const Student student{.id = "4101"};
  std::vector<Row> rows(
      1000, {.student = &student,
             .flags = {{not_graded, "no mark", "Mark it."}, {late, "a day late", "Excuse it."}}});
  rows.back().flags.push_back({late, "past the cut-off", "Excuse it.", "01-first", true});
  const std::string html = review_html({.flags = {{no_effect, "no due", "Write a due."}}}, rows);
  const std::size_t first_fold = html.find("<details");
  for (const char* pressing : {"past the cut-off", "no due", "Write a due.", "no mark"}) {
    CHECK(html.rfind(pressing) < first_fold);
  }
  CHECK(html.find("a day late") > first_fold);
  CHECK(html.find("Mark it.") == html.rfind("Mark it."));
  CHECK(has(html, R"(students: {"4101": {late: false}})"));
}

namespace {

// A right answer that a GPU has timed.
Record timed_at(double microseconds, const char* gpu = "H100",
                const char* launch = "<<<9, 256>>>") {
  return {.result = {.verdict = clinic::grade::Verdict::pass,
                     .score = 100,
                     .gpu = gpu,
                     .microseconds = {{launch, microseconds, 4.0}}}};
}

std::string rankings_of(const std::vector<Record>& records) {
  const clinic::lab::Lab* lab = &clinic::lab::find_lab("1");
  std::vector<Student> students(records.size());
  std::vector<Row> rows;
  for (std::size_t i = 0; i < records.size(); ++i) {
    students[i] = {.id = "s" + std::to_string(i), .name = "<img>"};
    rows.push_back({.student = &students[i], .labs = {{{}, lab, nullptr, &records[i]}}});
  }
  return rankings_html(statistics_of(std::vector{lab}, rows), rows);
}

}  // namespace

TEST_CASE("right answers are ranked by measured time, and equal times share a place") {
  using clinic::check::Kind;
  using clinic::lab::Check;
  const auto failing = [](double microseconds, Check check, Kind kind) {
    Record record = timed_at(microseconds);
    record.result.verdict = clinic::grade::Verdict::fail;
    record.result.checks = {{check, clinic::grade::CheckResult::Status::failed}};
    record.result.findings = {{.kind = kind}};
    return record;
  };
  Record slow = failing(30, Check::budget, Kind::budget);
  slow.result.speed = {"<<<9, 256>>>", 27, 5};
  const std::string html =
      rankings_of({slow, timed_at(7), timed_at(5), timed_at(7),
                   failing(1, Check::edges, Kind::race), failing(1, Check::budget, Kind::race)});
  CHECK(has(html, "earns no points"));
  CHECK(has(html, "4 answers on H100: fastest 5.0 µs, median 7.0 µs, reference 4.0 µs"));
  for (const char* row : {R"(1<td data-row="2")", R"(2<td data-row="1")", R"(2<td data-row="3")",
                          R"(4<td data-row="0")", "<td>30.0 µs<td>27.0 µs"}) {
    CHECK(has(html, row));
  }
  CHECK(!has(html, "<img"));
}

TEST_CASE("times of other launches or GPUs are ranked apart, and with no GPU there is no ranking") {
  const std::string html =
      rankings_of({timed_at(5), timed_at(6, "T4"), timed_at(7, "H100", "<<<1, 32>>>")});
  for (const char* part : {"1 answer on H100: fastest 5.0", "1 answer on T4: fastest 6.0",
                           "1 answer on H100: fastest 7.0"}) {
    CHECK(has(html, part));
  }
  CHECK(!has(html, "estimate"));
  CHECK(rankings_of({{.result = {.verdict = clinic::grade::Verdict::pass, .score = 100}}}).empty());
}

TEST_CASE("a ranking of 2,000 lists only the fastest") {
  std::vector<Record> records(2000);
  for (int i = 0; i < 2000; ++i) records[i] = timed_at(2000 - i);
  const std::string html = rankings_of(records);
  CHECK(has(html, R"(<td>1<td data-row="1999")"));
  CHECK(has(html, "And 1,980 more, of which the slowest takes 2.00 ms."));
  CHECK(html.size() < 4000);
}

TEST_CASE("part of the budget's points reaches the grades, the report and the feedback") {
  SampleCourse course;
  course.add("a/k.cu", first("slow, but nearly"));
  course.add("b/k.cu", first());
  course.policy = "check_weights: {all: {shapes: 35, budget: 65}}";
  CHECK(course.grades_of("a") == "67,67,graded");
  CHECK(has(course.output("report.html"), "1 of 2<small>1 more in part</small>"));
  for (const char* name : {"feedback/a.txt", "feedback/a.html"}) {
    for (const char* part : {"32/65", "in part", "20.0 µs", "wide loads: full marks",
                             "In a lab on speed", "build/clinic profile 01 --seed 7"}) {
      CHECK(has(course.output(name), part));
    }
    CHECK(has(course.output(name), "--weights 0,35,0,65,0"));
  }
  CHECK(!has(course.output("feedback/b.txt"), "In a lab on speed"));
}

TEST_CASE("Gradescope gets the points of an answer that is right but slow") {
  const clinic::lab::Lab* lab = &clinic::lab::find_lab("1");
  const auto result = sample_grade({lab, {"k.cu", first("slow, but nearly")}});
  REQUIRE(result.score > 70);
  const std::vector<Answer> answers{{{lab, 100}, result}};
  CHECK(has(results_json(answers, {}), "\"score\": " + std::to_string(result.score.value_or(0))));
}
