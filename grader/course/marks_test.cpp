#include "course/marks.hpp"

#include <doctest/doctest.h>

#include "course/sample_course.hpp"
#include "testing/shell.hpp"

using namespace clinic::course;
using clinic::testing::has;

namespace {

void add_marked_class(SampleCourse& course) {
  course.roster = "id\n1\n2\n3\n4\n5\n";
  course.add("a_LATE_1_100_k.cu", first() + "\n");
  course.add("a_LATE_1_101_l.cu", second("slow"));
  course.add("b_2_102_k.cu", first("wrong") + second("wrong"));
  course.add("c_3_103_k.cu", first("lost"));
  course.add("d_4_104_k.cu", first());
}

}  // namespace

TEST_CASE("missing, not graded and zero differ, and lateness costs nothing unless asked") {
  SampleCourse course;
  add_marked_class(course);
  course.run();
  CHECK(course.output("grades.csv") == R"(student_id,name,01-first,02-second,total,status
1,a,100,70,85,graded late
2,b,0,0,0,graded
3,c,not-graded,missing,not-graded,not-graded
4,d,100,missing,50,incomplete
5,,missing,missing,missing,missing
)");
}

TEST_CASE("the course file changes marks without regrading, and the moves are listed") {
  SampleCourse course;
  add_marked_class(course);
  CHECK(course.run().moved.empty());
  course.policy = R"(
lab_weights: {2: 3}
check_weights: {2: {shapes: 50, budget: 50}}
late_penalty: 10
students:
  3: {scores: {1: 80}}
  4: {scores: {2: excused}}
)";
  const std::vector<std::string> moved = course.run().moved;
  const std::string grades = course.output("grades.csv");
  CHECK(has(grades, "1,a,90,45,56.25,graded late\n"));
  CHECK(has(grades, "3,c,80,missing,20,incomplete overridden\n"));
  CHECK(has(grades, "4,d,100,excused,100,graded overridden\n"));
  REQUIRE(moved.size() == 7);
  CHECK(moved[1] == "1 (a)  02-second  70 -> 45");
  CHECK(course.run().moved.empty());
}

TEST_CASE("a score has two decimals at most") {
  CHECK(format_score(100) == "100");
  CHECK(format_score(200.0 / 3) == "66.67");
}
