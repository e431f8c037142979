#include <doctest/doctest.h>

#include <nlohmann/json.hpp>

#include "course/archive.hpp"
#include "course/recognise.hpp"
#include "lab/lab.hpp"
#include "lab/workbook.hpp"
#include "support/files.hpp"
#include "testing/environment.hpp"
#include "testing/scratch_workbook.hpp"

namespace clinic::cli {
namespace {

using Json = nlohmann::json;

bool can_zip_and_unzip() {
  return course::kHasArchives && testing::run_shell("command -v unzip").status == 0;
}

// Gradescope's folders, with the program that is under test in place of the one setup.sh builds.
class Autograder : public testing::ScratchWorkbook {
 public:
  Autograder() : ScratchWorkbook(4) {}

  void upload(const std::string& options) const {
    const testing::Ran ran = run("build/clinic gradescope a.zip --seed 7 " + options +
                                 " && unzip -q a.zip -d source && cp -R build source/ && "
                                 "test -x source/setup.sh && mkdir submission results");
    INFO(ran.err);
    REQUIRE(ran.status == 0);
  }

  void hand_in(const std::string& name, const std::string& from) const {
    write("submission/" + name, read(from));
  }

  [[nodiscard]] Json results(const std::string& environment = "") const {
    const testing::Ran ran = run(environment + " source/run_autograder");
    INFO(ran.err);
    REQUIRE(ran.status == 0);
    return Json::parse(read("results/results.json"));
  }
};

bool says(const Json& text, std::string_view part) {
  return text.get<std::string>().find(part) != std::string::npos;
}

TEST_CASE("each lab's starter and solution are taken for that lab, and for no other") {
  const lab::Workbook workbook(testing::source_root());
  std::vector<const lab::Lab*> labs;
  for (const lab::Lab& one : lab::all_labs()) labs.push_back(&one);
  for (const lab::Lab* one : labs) {
    for (const auto& path : {workbook.starter(*one), workbook.solution(*one)}) {
      const bool is_its_own =
          course::recognise(support::read_file(path), labs).labs == std::vector{one};
      CHECK_MESSAGE(is_its_own, path.string());
    }
  }
}

TEST_CASE("the autograder scores a pass, a failure and a missing lab" *
          doctest::skip(!can_zip_and_unzip())) {
  const Autograder autograder;
  autograder.write("course.yaml", "schema: 1\nlab_weights: {" + autograder.lab(0) + ": 4}\n");
  autograder.upload("--labs 1,2,3 --points 10 --course course.yaml");
  CHECK_FALSE(std::filesystem::exists(autograder.root() / "source/solutions"));
  autograder.hand_in("Lab1 FINAL.CU", "solutions/" + autograder.lab(0) + "/kernel.cu");
  autograder.hand_in("b/kernel.cu", "labs/" + autograder.lab(2) + "/starter.cu");
  autograder.write("submission/notes\x1b[2J.txt", "hello");

  const Json results = autograder.results();
  const Json& tests = results["tests"];
  REQUIRE(tests.size() == 3);
  CHECK(results["score"] == 6.67);
  CHECK(tests[0]["status"] == "passed");
  CHECK(tests[1]["name"] == autograder.lab(1) + ": missing");
  CHECK(tests[1]["max_score"] == 1.66);
  CHECK(tests[2]["max_score"] == 1.67);
  CHECK(tests[2]["score"] == 0);
  CHECK(says(tests[2]["output"], "b/kernel.cu:"));
  CHECK(says(tests[2]["output"], "--backend sim --seed 7 --case"));
  CHECK(says(results["output"], "Passed over notes"));
  CHECK_FALSE(says(results["output"], "\x1b"));
  CHECK(results["output_format"] == "text");
}

TEST_CASE("the autograder scores an empty submission, and leaves what it cannot judge unscored" *
          doctest::skip(!can_zip_and_unzip())) {
  const Autograder autograder;
  autograder.upload("--labs 1");
  CHECK(autograder.results()["tests"][0]["score"] == 0);

  autograder.hand_in("kernel.cu", "solutions/" + autograder.lab(0) + "/kernel.cu");
  const Json results = autograder.results("CLINIC_CUDA_HOME=/nonexistent");
  CHECK(results["tests"][0]["name"] == autograder.lab(0) + ": not-graded");
  CHECK_FALSE(results["tests"][0].contains("score"));
  CHECK(says(results["output"], "not final"));
}

TEST_CASE("the autograder grades kernel.cu, and no backup or scratch file beside it" *
          doctest::skip(!can_zip_and_unzip())) {
  const Autograder autograder;
  autograder.upload("--labs 1");
  autograder.hand_in("kernel.cu", "solutions/" + autograder.lab(0) + "/kernel.cu");
  const std::string wrong = autograder.read("labs/" + autograder.lab(0) + "/starter.cu") + "oops";
  autograder.write("submission/kernel.cu.saved-1", wrong);
  autograder.write("submission/scratch.cu", wrong);
  CHECK(autograder.results()["score"] == 100);
}

TEST_CASE("setup.sh finds the unpacked zip from a copy outside it" *
          doctest::skip(!can_zip_and_unzip())) {
  const Autograder autograder;
  autograder.upload("--labs 1");
  // The build itself takes minutes, and has a test of its own.
  autograder.write("source/tools/lib/setup.sh", "basename \"$PWD\"; exit 0\n");
  for (const char* command :
       {"source/setup.sh", "cp source/setup.sh . && cd / && \"$OLDPWD/setup.sh\"",
        "cp source/setup.sh results/ && results/setup.sh"}) {
    CHECK(autograder.run(command).out == "source\n");
  }
}

TEST_CASE("gradescope replaces no file, and refuses what Gradescope would") {
  const testing::ScratchWorkbook here;
  here.write("old.zip", "mine");
  CHECK(here.run("build/clinic gradescope old.zip").status == 2);
  CHECK(here.read("old.zip") == "mine");
  CHECK(here.run("build/clinic gradescope new.tar").status == 2);
  CHECK(here.run("build/clinic gradescope new.zip --points 0").status == 2);
  CHECK(here.run("build/clinic gradescope new.zip").status == (course::kHasArchives ? 0 : 2));
}

}  // namespace
}  // namespace clinic::cli
