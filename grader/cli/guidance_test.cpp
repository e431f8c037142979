// `hint`, `list`, `reset` and `solution`, as a student runs them.
#include <doctest/doctest.h>

#include "testing/scratch_workbook.hpp"

using namespace clinic::testing;

TEST_CASE("hints come one at a time, then all together, and afresh after a reset") {
  const ScratchWorkbook workbook;
  const auto hints = [&] {
    const Ran ran = workbook.run("build/clinic hint");
    std::string numbers;
    for (const char* number : {"1", "2", "3"}) {
      if (has(ran.out, std::string("  Hint ") + number)) numbers += number;
    }
    return numbers;
  };
  for (const char* expected : {"1", "2", "3", "123", "123"}) CHECK(hints() == expected);
  CHECK(workbook.run("build/clinic reset 1").status == 0);
  CHECK(hints() == "1");
}

TEST_CASE("the list follows the grades of a lab's own kernel, and of no other file") {
  const ScratchWorkbook workbook(2);
  const auto list = [&] { return workbook.run("build/clinic list").out; };
  CHECK(list().starts_with("> " + workbook.lab()));
  CHECK(has(list(), "primer.md"));
  workbook.solve();
  CHECK_FALSE(has(list(), "primer.md"));
  CHECK(has(list(), "edited, not yet graded\n"));
  CHECK(workbook.run("build/clinic grade 1").status == 0);
  CHECK(workbook.run("build/clinic grade 1 labs/" + workbook.lab() + "/starter.cu").status == 1);
  CHECK(has(list(), "  passed\n> " + workbook.lab(1)));
  CHECK(has(list(), "1 of 2 labs passed."));
}

TEST_CASE("the solution waits for a pass or a request, and a reset keeps both work and pass") {
  const ScratchWorkbook workbook;
  const std::string kernel = "labs/" + workbook.lab() + "/kernel.cu";
  const Ran refused = workbook.run("build/clinic solution 1");
  CHECK(refused.status == 1);
  CHECK_FALSE(has(refused.out, "__global__"));
  CHECK(has(workbook.run("build/clinic solution 1 --anyway").out, "\n--- " + kernel + "\n"));

  workbook.solve();
  const std::string work = workbook.read(kernel);
  const Ran shown = workbook.run("build/clinic solution");
  CHECK(has(shown.out, "Why the fix works"));
  CHECK(has(shown.out, "They are the same."));
  CHECK_FALSE(has(shown.out, "<!--"));

  CHECK(has(workbook.run("build/clinic reset 1").out, kernel + ".saved-1\n"));
  CHECK(workbook.read(kernel + ".saved-1") == work);
  CHECK(workbook.read(kernel) == workbook.read("labs/" + workbook.lab() + "/starter.cu"));
  CHECK(workbook.run("build/clinic solution 1").status == 0);
}

TEST_CASE("what the workbook lacks is named") {
  const ScratchWorkbook workbook;
  std::filesystem::remove_all(workbook.root() / "solutions");
  workbook.write("handouts/" + workbook.lab() + ".md", "# Emptied\n");
  const std::string slip = workbook.lab() + "x";
  for (const auto& [arguments, cause] : std::vector<std::pair<std::string, std::string>>{
           {"solution 1 --anyway", "has no solution"},
           {"hint 1", "has no hints"},
           {"reset 2", "does not hold"},
           {"reset", "LAB is required"},
           {"watch " + slip, "Did you mean " + workbook.lab()}}) {
    const Ran ran = workbook.run("build/clinic " + arguments);
    CHECK(ran.status == 2);
    CHECK_MESSAGE(has(ran.err, cause), ran.err);
  }
}

TEST_CASE("with no starter to read, the work stays where it is") {
  const ScratchWorkbook workbook;
  workbook.solve();
  const Ran ran = workbook.run(
      "starter=$(echo labs/*/starter.cu) && rm $starter && mkdir $starter && "
      "build/clinic reset 1 --blank");
  CHECK(ran.status == 2);
  CHECK(has(ran.err, "starter.cu"));
  CHECK(workbook.run("cmp labs/*/kernel.cu solutions/*/kernel.cu").status == 0);
}

TEST_CASE("a lab is written from blank, and no work is lost on the way") {
  const ScratchWorkbook workbook;
  const std::string kernel = "labs/" + workbook.lab() + "/kernel.cu";
  const auto list = [&] { return workbook.run("build/clinic list").out; };
  for (const std::string option : {" --blank", " --blank", ""}) {
    CHECK_FALSE(has(workbook.run("build/clinic reset 1" + option).out, "saved"));
  }
  workbook.solve();
  const std::string mended = workbook.read(kernel);
  CHECK(workbook.run("build/clinic grade 1").status == 0);

  CHECK(has(workbook.run("build/clinic reset 1 --blank").out, kernel + ".saved-1\n"));
  CHECK(workbook.read(kernel + ".saved-1") == mended);
  CHECK(workbook.read(kernel).ends_with(") {\n}\n"));
  CHECK(has(list(), "not started; from blank; passed before\n"));
  CHECK(has(workbook.run("build/clinic hint").out, "blank page"));
  const Ran refused = workbook.run("build/clinic solution 1");
  CHECK(refused.status == 1);
  CHECK(has(refused.out, "will not count"));

  std::string ending = "  passed\n\n1 of 1 lab passed.\n\n";
  SUBCASE("it counts") {
    ending = "  passed from blank\n\n1 of 1 lab passed.\n1 lab written from a blank page.\n";
  }
  SUBCASE("not after a plain reset") { CHECK(workbook.run("build/clinic reset 1").status == 0); }
  SUBCASE("not after the solution was shown") {
    CHECK(workbook.run("build/clinic solution 1 --anyway").status == 0);
  }
  workbook.write(kernel, mended + "__device__ int my_own;\n");
  CHECK(workbook.run("build/clinic grade 1").status == 0);
  CHECK(workbook.run("build/clinic solution 1").status == 0);
  CHECK_MESSAGE(has(list(), ending), list());
}

TEST_CASE("the list has the parts that the workbook holds, and a place for any other lab") {
  const ScratchWorkbook workbook(4);
  workbook.write("labs/parts.json", R"([{"first": 1, "last": 2, "title": "One"},
      {"first": 3, "last": 3, "title": "Two"}, {"first": 8, "last": 9, "title": "Absent"}])");
  CHECK(workbook.run("build/clinic list | head -n 9 | sed 's/-.*//'").out ==
        "One\n> 01\n  02\n\nTwo\n  03\n\nMore labs\n  04\n");

  for (const char* damaged : {"[{", "[3]", R"([{"first": 1, "last": 2}])",
                              R"([{"first": 2, "last": 1, "title": "Backwards"}])"}) {
    workbook.write("labs/parts.json", damaged);
    const Ran ran = workbook.run("build/clinic list");
    CHECK(ran.status == 2);
    CHECK_MESSAGE(ran.err.starts_with("clinic: labs/parts.json "), ran.err);
  }
}

TEST_CASE("the last lab leads on to check and profile, in whatever order the labs are done") {
  const ScratchWorkbook workbook(2);
  const auto leads_on = [&](const std::string& arguments) {
    const std::string out = workbook.run("build/clinic " + arguments).out;
    return has(out, "build/clinic check your_") && has(out, "build/clinic profile your_");
  };
  CHECK_FALSE(leads_on("grade 2"));
  workbook.solve(1);
  CHECK(leads_on("grade 2"));
  CHECK_FALSE(leads_on("list"));
  workbook.solve(0);
  for (const char* arguments : {"grade 1", "list", "grade"}) CHECK(leads_on(arguments));
  CHECK(has(workbook.run("build/clinic list").out, "build/clinic reset 01 --blank\n"));
  CHECK(workbook.run("build/clinic grade").out.ends_with("\n2 of 2 labs passed.\n"));
}
