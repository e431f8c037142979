#include "study/progress.hpp"

#include <doctest/doctest.h>

#include <array>

#include "study/blank.hpp"
#include "support/error.hpp"
#include "support/files.hpp"

using namespace clinic;
using study::Stage;
using support::write_file;
namespace fs = std::filesystem;

namespace {

const std::array<lab::Registration, 3> kLabs{
    lab::Registration({.id = "01-a"}),
    lab::Registration({.id = "02-b"}),
    lab::Registration({.id = "03-c"}),
};

struct Desk {
  Desk() {
    for (const lab::Lab& lab : labs) {
      write_file(workbook.starter(lab), "starter\n");
      write_file(workbook.kernel(lab), "starter\n");
    }
  }
  void edit(const lab::Lab& lab, const std::string& source) {
    write_file(workbook.kernel(lab), source);
    fs::last_write_time(workbook.kernel(lab), clock += std::chrono::seconds(1));
  }
  void grade(const lab::Lab& lab, const std::string& source, int score) {
    edit(lab, source);
    progress.record(
        lab,
        {.verdict = score == 100 ? grade::Verdict::pass : grade::Verdict::fail, .score = score},
        source);
  }

  support::TemporaryFolder folder;
  lab::Workbook workbook{folder.path()};
  study::Progress progress{workbook};
  const std::vector<lab::Lab>& labs = lab::all_labs();
  fs::path record = folder.path() / ".progress/01-a.grade.json";
  fs::file_time_type clock = fs::file_time_type::clock::now();
};

}  // namespace

TEST_CASE_FIXTURE(Desk, "a lab's stage follows its file, and a pass is remembered") {
  const auto stage = [&] { return progress.standing(labs[0]).stage; };
  CHECK(stage() == Stage::not_started);
  grade(labs[0], "caf\xe9\n", 50);
  CHECK(stage() == Stage::failing);
  CHECK(progress.standing(labs[0]).score == 50);
  CHECK_FALSE(progress.standing(labs[0]).ever_passed);
  grade(labs[0], "right\n", 100);
  edit(labs[0], "right\r\n");
  CHECK(stage() == Stage::passed);
  progress.record(labs[0], {.verdict = grade::Verdict::not_graded}, "right\n");
  CHECK(stage() == Stage::passed);
  edit(labs[0], "bolder\n");
  CHECK(stage() == Stage::edited);
  grade(labs[0], "bolder\n", 0);
  fs::remove(workbook.kernel(labs[0]));
  CHECK(stage() == Stage::missing);
  CHECK(progress.standing(labs[0]).ever_passed);
  CHECK(support::read_file(folder.path() / ".progress/.gitignore") == "*\n");
}

TEST_CASE_FIXTURE(Desk, "the current lab is the one in hand, and then the next that is left") {
  CHECK(progress.current().id == "01-a");
  edit(labs[1], "trying");
  CHECK(progress.current().id == "02-b");
  grade(labs[1], "right", 100);
  CHECK(progress.current().id == "03-c");
  grade(labs[2], "right", 100);
  CHECK(progress.current().id == "01-a");
  grade(labs[0], "right", 100);
  CHECK(progress.next_after(labs[0]) == nullptr);
  CHECK(progress.current().id == "01-a");
}

TEST_CASE_FIXTURE(Desk, "the first release's records are read") {
  edit(labs[0], "right\n");
  write_file(record,
             R"({"schema":1,"verdict":"pass","score":100,"ever_passed":true,"source":"right\n"})");
  write_file(folder.path() / ".progress/01-a.hints.json", R"({"schema":1,"seen":2})");
  CHECK(progress.standing(labs[0]).stage == Stage::passed);
  CHECK(progress.hints_seen(labs[0]) == 2);
}

TEST_CASE_FIXTURE(Desk, "a damaged record counts as none, and is replaced") {
  for (const char* damaged : {"", "{\"sche", "[1]", R"({"schema":"x"})",
                              R"({"schema":1,"score":"x","source":[],"ever_passed":7})"}) {
    edit(labs[0], "right");
    write_file(record, damaged);
    CHECK(progress.standing(labs[0]).stage == Stage::edited);
    grade(labs[0], "right", 100);
    CHECK(progress.standing(labs[0]).stage == Stage::passed);
  }
}

TEST_CASE_FIXTURE(Desk, "a newer release's record is left alone") {
  write_file(record, R"({"schema":2})");
  grade(labs[0], "right", 100);
  CHECK(support::read_file(record) == R"({"schema":2})");
}

TEST_CASE_FIXTURE(Desk, "where nothing can be stored, a grade goes on and a hint says so") {
  write_file(folder.path() / ".progress", "in the way");
  grade(labs[0], "right", 100);
  CHECK(progress.standing(labs[0]).stage == Stage::edited);
  CHECK_THROWS_AS(progress.set_hints_seen(labs[0], 1), support::UserError);
}

TEST_CASE_FIXTURE(Desk, "a pass from blank is kept through later edits and restarts") {
  grade(labs[0], "mended\n", 100);
  progress.set_from_blank(labs[0], true);
  edit(labs[0], study::blank_page(labs[0], "// The contract\n"));
  CHECK(progress.standing(labs[0]).stage == Stage::not_started);
  grade(labs[0], "my first try\n", 0);
  CHECK(progress.standing(labs[0]).is_trying_from_blank());
  grade(labs[0], "my own\n", 100);
  CHECK(progress.standing(labs[0]).passed_from_blank);
  progress.set_from_blank(labs[0], false);
  grade(labs[0], "starter\n", 0);
  CHECK(progress.standing(labs[0]).passed_from_blank);
}

TEST_CASE_FIXTURE(Desk, "a copy of other code ends an attempt from blank, even once it is edited") {
  write_file(workbook.solution(labs[0]), "reference\n");
  write_file(workbook.kernel(labs[0]).string() + ".saved-7", "mended\n");
  for (const std::string copy : {"starter\n", "// Mine\nreference\n", "mended\r\n"}) {
    CAPTURE(copy);
    progress.set_from_blank(labs[0], true);
    edit(labs[0], "my own\n");
    CHECK(progress.standing(labs[0]).from_blank);
    edit(labs[0], copy);
    CHECK_FALSE(progress.standing(labs[0]).from_blank);
    grade(labs[0], copy, copy == "starter\n" ? 0 : 100);
    grade(labs[0], copy + "and more\n", 100);
    CHECK_FALSE(progress.standing(labs[0]).passed_from_blank);
  }
}
