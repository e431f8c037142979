#include <doctest/doctest.h>

#include <set>

#include "lab/workbook.hpp"
#include "support/json.hpp"
#include "support/text.hpp"
#include "testing/environment.hpp"
#include "testing/scratch_workbook.hpp"

namespace clinic::cli {
namespace {

namespace fs = std::filesystem;
using support::read_file;
using testing::has;
using testing::Ran;
using testing::ScratchWorkbook;

std::set<std::string> names_in(const fs::path& folder) {
  std::set<std::string> names;
  for (const auto& entry : fs::directory_iterator(folder)) names.insert(entry.path().filename());
  return names;
}

TEST_CASE("meson test grades the chosen labs of a new workbook, with nothing to build") {
  const ScratchWorkbook here(3);
  const Ran made = here.run("build/clinic init 'élève 1' --labs " + here.lab(2) + ",1");
  REQUIRE(made.status == 0);
  CHECK(has(made.out, "cd 'élève 1'\n"));
  CHECK(names_in(here.root() / "élève 1/solutions") == std::set{here.lab(0), here.lab(2)});

  const Ran tested = here.run(
      "cd 'élève 1' && cp solutions/01*/kernel.cu labs/01*/ && CXX=false meson setup build && "
      "meson test -C build");
  INFO(tested.out, tested.err);
  CHECK(tested.status == 1);
  CHECK(has(tested.out, "100/100"));
  CHECK(has(tested.out, "again  build/clinic grade " + lab::number_of(here.lab(2))));
  CHECK_FALSE(has(tested.out, here.lab(1)));
}

TEST_CASE("without solutions, a lab's kernel is only ever seen as its starter") {
  const ScratchWorkbook here;
  REQUIRE(here.run("build/clinic init bare --no-solutions").status == 0);
  const lab::Workbook workbook(here.root() / "bare");
  REQUIRE(workbook.labs().size() == lab::all_labs().size());
  CHECK_FALSE(fs::exists(workbook.root() / "solutions"));

  std::set<fs::path> own;
  for (const lab::Lab* lab : workbook.labs()) {
    const fs::path folder = workbook.kernel(*lab).parent_path();
    CHECK(names_in(folder) == std::set<std::string>{"kernel.cu", "lab.cpp", "starter.cu"});
    CHECK(read_file(workbook.kernel(*lab)) ==
          read_file(lab::Workbook(testing::source_root()).starter(*lab)));
    own.insert({workbook.kernel(*lab), workbook.starter(*lab), workbook.handout(*lab)});
  }
  for (const auto& entry : fs::recursive_directory_iterator(workbook.root())) {
    if (entry.is_directory() || entry.is_symlink()) continue;
    INFO(entry.path().string());
    const std::string text = read_file(entry.path());
    if (entry.path().extension() == ".md") {
      CHECK_FALSE(has(text, "<summary>Hint 3"));
      CHECK_FALSE(has(text, "## Going further"));
    }
    if (own.contains(entry.path())) continue;
    CHECK(entry.path().extension() != ".cu");
    CHECK_FALSE(entry.path().stem().string().ends_with("_test"));
    for (const lab::Lab* lab : workbook.labs()) {
      CHECK_FALSE(has(text, "__global__ void " + lab->kernel.name + "("));
    }
  }
}

TEST_CASE("no page of a workbook links to one that was left out") {
  const ScratchWorkbook here;
  REQUIRE(here.run("build/clinic init few --labs 3 --no-solutions").status == 0);
  const std::string links = here.run("cd few && grep -roE '\\]\\([^):#]+\\.md' docs handouts").out;
  CHECK(has(links, "docs/students.md:](tracing.md"));
  for (const std::string_view link : support::split_lines(links)) {
    const fs::path page = here.root() / "few" / link.substr(0, link.find(':'));
    CHECK_MESSAGE(fs::exists(page.parent_path() / link.substr(link.find('(') + 1)), link);
  }
  CHECK(has(here.read("few/docs/install.md"), "| yes, in some minutes |"));
  CHECK(has(here.read("few/handouts/syllabus.md"), "](03-atomics.md)"));
}

TEST_CASE("every lab's blank page has its contract, compiles, and fails for its output") {
  const ScratchWorkbook here;
  REQUIRE(here.run("build/clinic init new --blank").status == 0);
  const lab::Workbook workbook(here.root() / "new");
  const Json results =
      Json::parse(here.run("cd new && ../build/clinic grade --backend sim --json -").out);
  REQUIRE(results.size() == lab::all_labs().size());
  for (const Json& result : results) {
    const lab::Lab& lab = lab::find_lab(result.at("lab").get<std::string>());
    const std::string page = read_file(workbook.kernel(lab));
    INFO(page);
    CHECK(result.at("score") == 0);
    CHECK(result.at("findings").at(0).at("kind") == "wrong-result");
    CHECK((has(page, "\n// Budget: ") || has(page, "\n// Speed: ")));
    CHECK(page.ends_with(") {\n}\n"));
    // Only the body differs from the starter, so the contract has the parameters' right names.
    const std::string starter = read_file(lab::Workbook(testing::source_root()).starter(lab));
    for (const std::string_view line : support::split_lines(page)) {
      CHECK(has(starter, std::string(line)));
    }
  }
  const std::string list = here.run("cd new && ../build/clinic list").out;
  CHECK(list.starts_with("Threads and memory\n"));
  CHECK(has(list, "\n\nMachine learning kernels\n"));
}

TEST_CASE("a blank workbook needs no progress to stay blank, and its passes are from blank") {
  const ScratchWorkbook here;
  REQUIRE(here.run("build/clinic init new --blank --labs 1").status == 0);
  fs::remove_all(here.root() / "new/.progress");  // A clone has none.
  const std::string kernel = "new/labs/" + here.lab() + "/kernel.cu";
  const std::string page = here.read(kernel);
  const auto clinic = [&](const std::string& arguments) {
    return here.run("cd new && ../build/clinic " + arguments);
  };
  const auto pass_with = [&](const std::string& own_code) {
    here.write(kernel, here.read("solutions/" + here.lab() + "/kernel.cu") + own_code);
    CHECK(clinic("grade 1").status == 0);
    return clinic("list").out;
  };
  SUBCASE("at once") {}
  SUBCASE("after a look at the solution, only once it is reset") {
    CHECK(clinic("solution 1 --anyway").status == 0);
    CHECK(has(pass_with("__device__ int seen;\n"), "  passed\n"));
    CHECK(clinic("reset 1").status == 0);
    CHECK(here.read(kernel) == page);
  }
  CHECK(has(pass_with("__device__ int my_own;\n"), "  passed from blank\n"));
}

TEST_CASE("init never overwrites") {
  const ScratchWorkbook here;
  std::string kept = "mine/notes.txt";
  SUBCASE("a folder with work in it") {}
  SUBCASE("a hidden file that is in the way") { kept = "mine/.gitignore"; }
  SUBCASE("a file") { kept = "mine"; }
  here.write(kept, "my work");
  const Ran ran = here.run("build/clinic init mine");
  CHECK(ran.status == 2);
  CHECK(has(ran.err, "Name a new"));
  CHECK(here.read(kept) == "my work");
  CHECK_FALSE(fs::exists(here.root() / "mine/labs"));
}

TEST_CASE("init fills a new git repository") {
  const ScratchWorkbook here;
  here.write("course/.git/HEAD", "ref: refs/heads/main\n");
  CHECK(here.run("cd course && ../build/clinic init . --labs 1").status == 0);
  CHECK(here.read("course/.git/HEAD") == "ref: refs/heads/main\n");
  CHECK(here.run("test -x course/tools/start").status == 0);
}

TEST_CASE("git ignores the copies that reset keeps" *
          doctest::skip(testing::run_shell("command -v git").status != 0)) {
  const ScratchWorkbook here;
  const Ran ran = here.run(
      "build/clinic init new --labs 1 && cd new && git init -q && echo mine | tee labs/*/kernel.cu "
      "&& "
      "../build/clinic reset 1 >/dev/null && git check-ignore labs/*/*");
  CHECK(ran.out.ends_with("\nlabs/" + here.lab() + "/kernel.cu.saved-1\n"));
}

TEST_CASE("init that fails leaves nothing behind") {
  const ScratchWorkbook here;
  CHECK(here.run("build/clinic init new --labs 1,99").status == 2);
  CHECK(here.run("build/clinic init new --labs ''").status == 2);
  const Ran full = here.run("trap '' XFSZ; ulimit -f 8; build/clinic init new");
  CHECK(full.status == 2);
  CHECK(has(full.err, "cannot write"));
  CHECK_FALSE(fs::exists(here.root() / "new"));
}

TEST_CASE("an installed program makes workbooks from its own copy of the labs") {
  const ScratchWorkbook here;
  const Ran installed = here.run("meson install --quiet --no-rebuild --destdir \"$PWD/été 2\" -C " +
                                 support::shell_quote(testing::build_root().string()));
  INFO(installed.out, installed.err);
  REQUIRE(installed.status == 0);
  const Ran ran = here.run(
      "clinic=$(find \"$PWD/été 2\" -path '*/bin/clinic') && "
      "echo '// installed' >> \"$(find 'été 2' -path '*/kernel-clinic/labs/01*' "
      "-prune)/starter.cu\" && "
      "\"$clinic\" init new --labs 1 && cd new && tail -n 1 labs/01*/kernel.cu && "
      "\"$clinic\" grade 1 solutions/01*/kernel.cu");
  INFO(ran.out, ran.err);
  CHECK(ran.status == 0);
  CHECK(has(ran.out, "// installed"));
}

}  // namespace
}  // namespace clinic::cli
