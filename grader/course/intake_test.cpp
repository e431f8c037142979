#include "course/intake.hpp"

#include <doctest/doctest.h>

#include "course/sample_course.hpp"
#include "testing/shell.hpp"

using namespace clinic::course;
using clinic::testing::has;

TEST_CASE("every file of a folder is accounted for") {
  SampleCourse course;
  course.roster = "student_id,name\nada,Ada Sample\nbo,Bo Sample\ncy,Cy Sample\n";
  course.add("ADA/Lab1 FINAL.CU", first("new"));
  course.add("ADA/a-much-longer-name.cu", first("old"), 60);
  course.add("ADA/README.md", "```\n" + first() + "```\n");
  course.add("ADA/photo.png", "\x89PNG");
  course.add("Bo Sample/kernel.cu", "\uFEFF__global__ void add_two(int* out) {\r\n  starter;\r\n}");
  course.add("di.cu", "// Mine\n" + first("right,and /* all */ secret"));
  course.settings.labs = {"01-first", "02-second"};
  course.add("notes.txt", "to do");
  CHECK(course.listing() == R"(ada (Ada Sample)
 matched 01-first: Lab1 FINAL.CU
 missing 02-second
 unrecognised photo.png: it holds no lab's kernel as plain text
 duplicated 01-first: graded Lab1 FINAL.CU, not a-much-longer-name.cu and README.md
 To grade the next of them, write ignore: ['Lab1 FINAL.CU'] for this student.
bo (Bo Sample)
 matched 02-second: kernel.cu
 missing 01-first
 unchanged 02-second: kernel.cu is the starter
cy (Cy Sample)
 missing 01-first and 02-second
di
 matched 01-first: di.cu
 missing 02-second
 not-on-roster graded, but left out of the upload
 If the roster has them under another id, write handed_in_as: "di" for that student. If it is a folder of several students' files, give that folder itself.
 same-as-solution 01-first: di.cu is the reference solution, but for any comments and spacing
The whole class
 unrecognised notes.txt: its name does not say whose it is
)");
}

TEST_CASE("of a workbook's copy only the student's kernel counts, however new the rest") {
  const SampleCourse course;
  course.add("ada/wb/labs/01-first/kernel.cu", first("mine"), 60);
  course.add("ada/wb/labs/02-second/kernel.cu", second("starter"));
  for (const char* path : {"labs/01-first/starter.cu", "labs/01-first/samples/good.cu",
                           "solutions/01-first/kernel.cu", "grader/sim/test.cpp", "build/copy.cu",
                           "handouts/01-first.md", ".git/ORIG_HEAD", "README.md"}) {
    course.add(std::string("ada/wb/") + path, first());
  }
  course.add("ada/wb/meson.build", "project()");
  CHECK(course.listing() ==
        "ada\n matched 01-first: wb/labs/01-first/kernel.cu\n"
        " set aside 10 files: hidden, or not this assignment's\n");
}

TEST_CASE("a blank page that came along with the workbook is not work that was handed in") {
  const SampleCourse course;
  course.add("ada/labs/01-first/kernel.cu", first("mine"));
  course.add("ada/labs/02-second/kernel.cu", "__global__ void add_two(int* out) {\n}\n");
  const Assignment assignment = course.read();
  REQUIRE(assignment.cohort.labs.size() == 1);
  CHECK(assignment.cohort.labs[0]->id == "01-first");
}

TEST_CASE("folders that wrap the download are looked through, but a class of one is not") {
  const SampleCourse wrapped;
  wrapped.add("spring/submissions/ada/k.cu", first());
  wrapped.add("spring/submissions/bo/k.cu", first());
  wrapped.add("spring/.DS_Store", "");
  std::filesystem::create_directory(wrapped.download() / "spring/submissions/cy");
  CHECK(wrapped.listing() ==
        "ada\n matched 01-first: k.cu\nbo\n matched 01-first: k.cu\ncy\n missing 01-first\n");

  const SampleCourse one;
  one.add("ada/one/k.cu", first());
  one.add("ada/two/k.cu", second());
  CHECK(one.read().cohort.students.at(0).work.size() == 2);
}

TEST_CASE("a lab that fewer than half handed in is listed, and counts for no one") {
  SampleCourse course;
  for (const std::string name : {"ada", "bo", "cy"}) course.add(name + "/k.cu", first());
  course.add("ada/next.cu", second());
  CHECK(course.grades_of("bo") == "100,100,graded");
  CHECK(course.grades_of("ada") == "100,100,graded");
  CHECK(has(course.review(),
            "02-second: it counts for no one, since only 1 of 3 submitters handed it in: ada -> If "
            "it is part of this assignment, give --labs 01,02."));

  course.settings.labs = {"01-first", "02-second"};
  CHECK(course.grades_of("bo") == "100,missing,50,incomplete");
  course.settings.labs.clear();
  CHECK(course.grades_of("bo") == "100,missing,50,incomplete");
}

TEST_CASE("a lab folder's kernel.cu beats newer files beside it") {
  const SampleCourse course;
  course.add("ada/labs/01-first/kernel.cu", first(), 60);
  course.add("ada/labs/01-first/kernel.cu.saved-1", first("old"));
  course.add("ada/labs/01-first/kernel-try.cu", first("try"));
  course.add("bo/kernel.cu", first(), 60);
  course.add("bo/scratch.cu", first("try"));
  CHECK(course.grades_of("ada").starts_with("100,100,"));
  CHECK(course.grades_of("bo").starts_with("100,100,"));
  CHECK(!has(course.review(), "ada"));
  CHECK(has(course.review(), "bo: 01-first: graded kernel.cu, not scratch.cu"));
}

TEST_CASE("a backup is never graded, and is named where it may be the work") {
  const SampleCourse course;
  course.add("ada/01-first/kernel.cu", first("starter"), 60);
  course.add("ada/01-first/kernel.cu.saved-1", first());
  course.add("bo/kernel.cu.saved-12", first());
  CHECK(course.grades_of("ada").starts_with("0,0,"));
  CHECK(course.grades_of("bo").starts_with("missing,"));
  CHECK(has(course.review(), "ada: 01-first/kernel.cu.saved-1: it is a copy that clinic reset"));
}

TEST_CASE("work in the wrong form is named with its cause and the kernel wanted") {
  const SampleCourse course;
  std::string wide;
  for (const char c : first("wide")) wide += {c, '\0'};
  course.add("ada/k.cu", "\xFF\xFE" + wide);
  course.add("bo/k.cu", wide);
  course.add("cy/k.cu", "__global__ void __launch_bounds__(64) mine (int* out) {}");
  course.add("di/k.cu", "// add_one\n__global__ void mine(int* out) {}");
  course.add("ed/k.ipynb", R"({"cells": [{"source": ["__global__ void add_one(int* out) {}"]}]})");
  const std::string review = course.review();
  CHECK(has(review,
            "k.cu scores 0, since the file is saved as UTF-16. The kernel wanted is add_one"));
  CHECK(has(review, "bo: k.cu: the file is saved as UTF-16. The kernel wanted: add_one"));
  CHECK(has(review, "only mine, and no lab's kernel has that name. The kernel wanted: add_one"));
  CHECK(has(review, "k.cu names the kernel add_one but seems to define only mine"));
  CHECK(
      has(review, "it is a notebook, not a source file. The kernel wanted: add_one for 01-first"));
  CHECK(has(course.output("feedback/ed.txt"), "add_one"));
}

TEST_CASE("GitHub Classroom's clones are a class, and match by username or repository") {
  SampleCourse course;
  course.add("lab-1-2031/lab-1-ada-s/labs/01-first/kernel.cu", first());
  course.add("lab-1-2031/lab-1-ada-s/.git/HEAD", "ref");
  course.add("lab-1-2031/lab-1-ada-t/labs/01-first/kernel.cu", first("slow"));
  CHECK(course.grades_of("lab-1-ada-t") == "70,70,graded");
  course.roster = "identifier,github_username,name\nS1,Ada-S,Ada\nS2,ada-t,Adam\nS3,t,Tee\n";
  CHECK(course.grades_of("Ada-S") == "100,100,graded");
  CHECK(course.grades_of("ada-t") == "70,70,graded");
  CHECK(course.grades_of("t") == "missing,missing,missing");
  course.roster = "github_username,student_repository_name\nx,lab-1-ada-s\ny,lab-1-ada-s\n";
  CHECK(course.grades_of("y") == "100,100,graded");

  const SampleCourse one;
  one.add("ada/lab-one/k.cu", first());
  one.add("ada/lab-two/k.cu", second());
  CHECK(one.grades_of("ada") == "100,100,100,graded");
}

TEST_CASE("Autolab's highest version is graded") {
  SampleCourse course;
  course.roster = "id,email\n1,a_b@example.edu\nbo,\n";
  course.add("a_b@example.edu_9_handin.cu", first("old"));
  course.add("a_b@example.edu_10_handin.cu", first(), 60);
  course.add("bo@example.edu_1_handin.cu", first("slow"));
  CHECK(course.read().cohort.lms == Lms::autolab);
  CHECK(course.grades_of("1") == "100,100,graded duplicated");
  CHECK(course.grades_of("bo") == "70,70,graded");
}

TEST_CASE("a student whose files hold nothing for the assignment is named") {
  SampleCourse course;
  course.settings.labs = {"01-first"};
  course.add("ada/k.cu", first());
  course.add("bo/next.cu", second());
  course.add("cy/kernel.pdf", "%PDF-");
  for (const std::string name : {"bo", "cy"}) {
    CHECK(has(course.review(), name + ": nothing that was handed in is for this assignment"));
  }
  course.policy = "extra_credit: {1: 5}";
  CHECK(has(complaint_of([&] { course.run(); }), "so there is no total"));
}
