// Runs Meson itself, in a workbook from `clinic init`.
#include <doctest/doctest.h>
#include <fmt/core.h>

#include <algorithm>

#include "support/text.hpp"
#include "testing/scratch_workbook.hpp"

using namespace clinic::testing;

namespace {

class ReadyMade : public ScratchWorkbook {
 public:
  explicit ReadyMade(const std::string& options = "") : ScratchWorkbook(3) {
    REQUIRE(run("build/clinic init made " + options + " && meson setup made/build made").status ==
            0);
  }

  [[nodiscard]] Ran in_it(const std::string& command) const { return run("cd made && " + command); }
};

// What is left on a terminal of 24 lines by 80 columns, above the shell's prompt. The path of
// Meson's log, whose length depends on where the test runs, is taken to fit on one line.
std::string last_screen(const std::string& output) {
  auto lines = clinic::support::split_lines(output);
  std::ranges::reverse(lines);
  std::string screen;
  int rows = 0;
  for (const std::string_view line : lines) {
    const auto columns = std::ranges::count_if(line, [](char c) { return (c & 0xc0) != 0x80; });
    rows += line.starts_with("Full log") ? 1 : 1 + static_cast<int>(columns - 1) / 80;
    if (rows > 23) break;
    screen.insert(0, fmt::format("{}\n", line));
  }
  return screen;
}

}  // namespace

TEST_CASE("meson test on a fresh workbook ends with the first lab's diagnosis and next steps") {
  const ReadyMade workbook;
  const Ran ran = workbook.in_it("meson test -C build");
  CHECK(ran.status != 0);
  CHECK(has(ran.out, "not started"));
  CHECK_FALSE(has(ran.out, "again  build/clinic grade 02"));
  CHECK_FALSE(has(ran.out, "first  cd "));

  const std::string screen = last_screen(ran.out);
  INFO(screen);
  CHECK(has(screen, workbook.lab(0) + "  FAIL"));
  CHECK(has(screen, "labs/" + workbook.lab(0) + "/kernel.cu:"));
  CHECK(has(screen, "again  build/clinic grade 01"));
  CHECK(has(screen, "read   handouts/" + workbook.lab(0)));
}

TEST_CASE("meson test ends with the lab that the student is at") {
  const ReadyMade workbook("--labs 1,2,3");
  std::string change = "cp solutions/01*/kernel.cu labs/01*/";
  std::string expected = "again  build/clinic grade 02";
  SUBCASE("the one after a pass") {}
  SUBCASE("one that was edited out of turn") {
    change = "for i in $(seq 40); do echo \"int x$i = y$i;\"; done | tee -a labs/02*/kernel.cu";
    expected = "labs/" + workbook.lab(1) + "/kernel.cu:";
  }
  SUBCASE("one whose kernel is missing") {
    change = "rm labs/01*/kernel.cu";
    expected = "reset 01";
  }
  SUBCASE("the first, when the last one's kernel is missing") {
    change = "rm labs/03*/kernel.cu";
    expected = "again  build/clinic grade 01";
  }
  const Ran ran = workbook.in_it(change + " && meson test -C build");
  INFO(ran.out);
  CHECK(ran.status != 0);
  CHECK(has(last_screen(ran.out), expected));
}

TEST_CASE("meson test grades the labs that are named, and each run starts afresh") {
  const ReadyMade workbook("--labs 1,2,3");
  CHECK(workbook.in_it("meson test -C build " + workbook.lab(0)).status != 0);
  const Ran two =
      workbook.in_it(fmt::format("cd build && meson test {} {}", workbook.lab(1), workbook.lab(2)));
  CHECK(two.status != 0);
  CHECK(has(two.out, "again  build/clinic grade 02"));
  CHECK(has(two.out, "first  cd "));
  CHECK_FALSE(has(two.out, workbook.lab(0)));

  const Ran solved = workbook.in_it("cp -r solutions/* labs && meson test -C build");
  CHECK(solved.status == 0);
  CHECK_FALSE(has(solved.out, "The lab to work on"));
  CHECK(has(last_screen(solved.out), "clinic check "));
}

TEST_CASE("a lab that is not graded is a skip to Meson, with the reason") {
  const ReadyMade workbook("--labs 1,2");
  const Ran ran = workbook.in_it("CLINIC_CUDA_HOME=/nowhere meson test -C build");
  CHECK(has(ran.out, "SKIP"));
  CHECK_FALSE(has(ran.out, "FAIL"));
  CHECK(has(last_screen(ran.out), "not graded: "));
}
