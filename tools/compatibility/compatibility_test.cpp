// What the users of a release made with it must keep working. docs/testing.md lists the files.
#include <doctest/doctest.h>

#include <nlohmann/json.hpp>

#include "testing/environment.hpp"
#include "testing/scratch_workbook.hpp"

namespace clinic {
namespace {

namespace fs = std::filesystem;
using Json = nlohmann::json;
using testing::has;
using testing::Ran;

// Today's first three labs, with the release's files laid over them.
struct Release : testing::ScratchWorkbook {
  Release() : ScratchWorkbook(3) {}

  void lay_out(const char* folder) const {
    fs::copy(testing::source_root() / "tools/compatibility/1.0" / folder, root(),
             fs::copy_options::recursive | fs::copy_options::overwrite_existing);
  }

  [[nodiscard]] Ran run_as_author(const std::string& arguments) const {
    lay_out("author");
    return run("build/clinic trust && build/clinic " + arguments + " --backend sim");
  }
};

// Keys may be added, and a null may become a value. Any other value must keep its type.
void check_shape(const Json& then, const Json& now, const std::string& path) {
  CAPTURE(path);
  if (then.is_null()) return;
  REQUIRE(std::string(now.type_name()) == then.type_name());
  CHECK(now.is_number_integer() == then.is_number_integer());
  if (then.is_object()) {
    for (const auto& [key, value] : then.items()) {
      check_shape(value, now.at(key), path + '.' + key);
    }
  } else if (then.is_array() && !then.empty()) {
    REQUIRE_FALSE(now.empty());
    check_shape(then[0], now[0], path + "[0]");
  }
}

TEST_CASE_FIXTURE(Release, "a student's progress from release 1.0 is kept") {
  lay_out("student");
  const std::string list = run("build/clinic list | tr -s ' '").out;
  CAPTURE(list);
  CHECK(has(list, " passed\n> 02-"));
  CHECK(has(list, " failing, 0/100\n"));
  CHECK(has(list, " not started; passed before\n"));
  CHECK(has(run("build/clinic hint 1").out, "Hint 2"));
  CHECK(has(run("build/clinic hint 2").out, "Hint 3"));
  CHECK(run("build/clinic solution 3").status == 0);

  const std::string saved = read("labs/03-atomics/kernel.cu.saved-1");
  write("labs/03-atomics/kernel.cu", "// A second try.\n");
  CHECK(run("build/clinic reset 3").status == 0);
  CHECK(read("labs/03-atomics/kernel.cu.saved-1") == saved);
  CHECK(read("labs/03-atomics/kernel.cu.saved-2") == "// A second try.\n");
}

// Release 1.0 graded three students, and was killed between the two who handed in late.
TEST_CASE_FIXTURE(Release, "a batch of release 1.0 resumes, and ends with the release's grades") {
  lay_out("class");
  const Json record = Json::parse(read("results/record.json"));
  const std::string course = read("results/course.yaml");
  const Ran ran = run("build/clinic batch submissions --out results --backend sim");
  REQUIRE_MESSAGE(ran.status == 0, ran.err);
  CHECK(read("results/grades.csv") == read("finished.csv"));
  CHECK(read("results/course.yaml") == course);
  CHECK_FALSE(has(ran.out, " moved:"));
  const Json resumed = Json::parse(read("results/record.json"));
  CHECK(resumed.at("seed") == record.at("seed"));
  check_shape(record, resumed, "record.json");

  // Only the release's record.json can say what a score was before.
  lay_out("class");
  write("results/course.yaml", "");
  CHECK(has(run("build/clinic batch submissions --out results --backend sim").out, "42 -> 0"));
}

TEST_CASE_FIXTURE(Release, "the JSON of grade and check keeps every key and type of release 1.0") {
  lay_out("json");
  for (const auto& [saved, command] : {
           std::pair{"pass.json", "grade 3 solutions/03-atomics/kernel.cu --backend sim"},
           std::pair{"fail.json", "grade 3 labs/03-atomics/starter.cu --backend sim"},
           std::pair{"check.json", "check race.cu"},
       }) {
    const Json then = Json::parse(read(saved));
    const Json now = Json::parse(run(std::string("build/clinic ") + command + " --json -").out);
    CHECK(now.at("schema") == 1);
    CHECK(now.at("verdict") == then.at("verdict"));
    check_shape(then, now, saved);
  }
}

TEST_CASE_FIXTURE(Release, "a lab from new-lab of release 1.0 is sound, with its equivalent.yaml") {
  const Ran ran = run_as_author("audit 97-from-new-lab --seeds 1");
  CHECK_MESSAGE(ran.status == 0, ran.out, ran.err);
  CHECK(has(ran.out, " 4 equivalent"));
}

TEST_CASE_FIXTURE(Release, "an author's lab of release 1.0 has a blank page, and is listed") {
  const Ran ran = run_as_author("reset 97 --blank && build/clinic grade 97");
  CHECK_MESSAGE(has(ran.out, "97-from-new-lab  FAIL  0/100"), ran.out, ran.err);
  CHECK(has(ran.out, "never written"));
  fs::copy(testing::source_root() / "labs/parts.json", root() / "labs");
  CHECK(has(run("build/clinic list").out, "More labs\n> 97-from-new-lab "));
}

TEST_CASE_FIXTURE(Release, "a lab with every name of release 1.0 passes its solution") {
  const Ran ran = run_as_author("grade 98-every-name solutions/98-every-name/kernel.cu");
  CHECK_MESSAGE(ran.status == 0, ran.out, ran.err);
}

TEST_CASE_FIXTURE(Release, "a limit that an author wrote for release 1.0 still fails a kernel") {
  const Ran ran = run_as_author("grade 98-every-name labs/98-every-name/starter.cu");
  CHECK(has(ran.out, "FAIL  30/100"));
  CHECK(has(ran.out, "512 atomics, counted twice"));
}

}  // namespace
}  // namespace clinic
