// Labs that live in a workbook, through the commands that an instructor types.
#include <doctest/doctest.h>

#include <nlohmann/json.hpp>

#include "course/archive.hpp"
#include "testing/environment.hpp"
#include "testing/scratch_workbook.hpp"

namespace clinic::cli {
namespace {

namespace fs = std::filesystem;
using Json = nlohmann::json;
using testing::has;
using testing::Ran;

// The workbook course/, with one built-in lab and a cache of its own.
struct Course : testing::ScratchWorkbook {
  Course() { REQUIRE(run("build/clinic init course --labs 1").status == 0); }

  [[nodiscard]] Ran in(const std::string& folder, const std::string& command) const {
    return run("export PATH=$PWD/build:$PATH XDG_CACHE_HOME=$PWD/cache && set -e && cd " + folder +
               "\n" + command);
  }

  std::string must(const std::string& command) const {
    const Ran ran = in("course", command);
    REQUIRE_MESSAGE(ran.status == 0, command, ran.out, ran.err);
    return ran.out;
  }

  // The inode of each library that has been built. Building it again would change that.
  [[nodiscard]] std::string builds() const { return run("ls -i cache/kernel-clinic/labs").out; }
};

TEST_CASE_FIXTURE(Course, "a lab is built once for each edit, and regrades only its own results") {
  must(
      "mkdir -p ../class/ada && cp solutions/01*/kernel.cu ../class/ada/one.cu && "
      "echo // >> ../class/ada/one.cu");
  const std::string batch = "clinic batch ../class --out ../results --backend sim";
  must(batch + " --allow-unconfined");

  CHECK(has(must("clinic new-lab 77-mine"), "clinic audit 77-mine\n"));
  CHECK(has(must(batch), "Nothing new to grade"));
  const std::string first = builds();
  CHECK_FALSE(first.empty());
  must("cp solutions/77*/kernel.cu ../class/ada/mine.cu && touch labs/77*/lab.cpp");
  const std::string both = batch + " --labs 1,77 --allow-unconfined";
  CHECK(has(must(both), "Grading 1 of 2 distinct files"));
  CHECK(has(must(both), "Nothing new to grade"));
  CHECK(has(must("meson setup build && meson test -C build --list"), "77-mine"));
  CHECK(builds() == first);

  must("sed -i 's/{1, 64}/{1, 96}/' labs/77*/lab.cpp");
  const std::string again = must(both);
  CHECK(has(again, "Grading 1 of 2 distinct files"));
  CHECK(has(again, "a mean of 100.0"));
  CHECK(builds() != first);
}

TEST_CASE_FIXTURE(Course, "a lab that cannot be had says why, and the others go on") {
  must("clinic new-lab 77-mine");
  std::string cause = "labs/77-mine/lab.cpp:1:";
  SUBCASE("it does not compile") { write("course/labs/77-mine/lab.cpp", "oops\n"); }
  SUBCASE("it calls what the program lacks") {
    write("course/labs/77-mine/lab.cpp", "int absent();\nint x = absent();\n");
    cause = "undefined symbol";
  }
  SUBCASE("it registers nothing") {
    write("course/labs/77-mine/lab.cpp", "");
    cause = ".id = \"77-mine\"";
  }
  for (const char* command : {"grade 77", "grade", "audit", "init ../new", "batch .. --dry-run"}) {
    const Ran ran = in("course", std::string("clinic ") + command);
    CHECK_MESSAGE(ran.status == 2, command);
    CHECK_MESSAGE(has(ran.err, cause), ran.err);
  }
  const Ran other = in("course", "clinic grade 1 solutions/01*/kernel.cu");
  CHECK(other.status == 0);
  CHECK(has(other.err, "77-mine is left out"));
}

TEST_CASE_FIXTURE(Course, "a lab in a student's submission never runs") {
  // The copy has all that the instructor's workbook has, and so its mark of trust too.
  must("mkdir ../class && cp -a . ../class/eve");
  const fs::path ran_file = root() / "ran";
  write("class/eve/labs/66-mine/lab.cpp",
        "#include <cstdio>\nauto* file = std::fopen(\"" + ran_file.string() + "\", \"w\");\n");
  write("class/eve/labs/66-mine/starter.cu", "");

  must("clinic batch ../class --out ../results --backend sim --allow-unconfined");
  must("clinic grade 1 ../class/eve/solutions/01*/kernel.cu");
  for (const char* command : {"clinic grade", "clinic grade 66", "clinic batch .. --dry-run"}) {
    const Ran ran = in("class/eve", command);
    CHECK(ran.status == 2);
    CHECK(has(ran.err, "would run as you"));
  }
  CHECK_FALSE(fs::exists(ran_file));

  CHECK(in("class/eve", "clinic trust && clinic list").status == 0);
  CHECK(fs::exists(ran_file));
}

TEST_CASE_FIXTURE(Course, "init and gradescope hand out a workbook's own lab") {
  must("clinic new-lab 77-mine && clinic init ../student --labs 77 --no-solutions");
  CHECK(has(read("student/handouts/77-mine.md"), "Hint 2"));
  CHECK_FALSE(has(read("student/handouts/77-mine.md"), "Hint 3"));
  CHECK(has(in("student", "clinic grade").out, "labs/77-mine/kernel.cu:"));
  if (!course::kHasArchives || run("command -v unzip").status != 0) return;

  must(
      "clinic gradescope ../a.zip --labs 77 && cd .. && unzip -q a.zip -d source && "
      "cp -R build source/ && mkdir submission results && (cd source && clinic trust) && "
      "cp course/solutions/77*/kernel.cu submission/ && source/run_autograder");
  CHECK(Json::parse(read("results/results.json"))["score"] == 100);
}

TEST_CASE_FIXTURE(Course, "the examples of the manual work") {
  const std::string manual = support::read_file(testing::source_root() / "docs/writing-a-lab.md");
  // A listing is a file, which its paragraph starts by naming, or else commands.
  std::string file;
  std::optional<std::string> listing;
  bool is_commands = false;
  for (const std::string_view line :
       support::split_lines(std::string_view(manual).substr(manual.find("## Four examples")))) {
    if (listing && line == "```") {
      is_commands ? void(must(*listing)) : write("course/" + file, *listing);
      listing.reset();
    } else if (listing) {
      listing->append(line) += '\n';
    } else if (line.starts_with("```")) {
      listing = "";
      is_commands = line == "```sh";
    } else if (line.starts_with('`')) {
      file = support::split(line, '`')[1];
    }
  }

  for (const auto& [id, bug] :
       {std::pair{"40-reverse", "race"}, std::pair{"41-from-scratch", "wrong-result"},
        std::pair{"42-doubling", "wrong-result"}, std::pair{"43-negation", "budget"}}) {
    const std::string grade = std::string("clinic grade --backend sim --json - ") + id;
    CAPTURE(grade);
    CHECK(Json::parse(must(grade + " solutions/" + id + "/kernel.cu"))["score"] == 100);
    CHECK(Json::parse(in("course", grade).out)["findings"][0]["kind"] == bug);
  }
}

}  // namespace
}  // namespace clinic::cli
