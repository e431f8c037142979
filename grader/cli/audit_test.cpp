#include <doctest/doctest.h>

#include "testing/environment.hpp"
#include "testing/scratch_workbook.hpp"

namespace clinic::cli {
namespace {

using testing::has;

TEST_CASE("the program knows every lab of the checkout") {
  const std::string built =
      testing::ScratchWorkbook(100).run("build/clinic trust && build/clinic list").out;
  for (const auto& entry : std::filesystem::directory_iterator(testing::source_root() / "labs")) {
    const std::string id = entry.path().filename();
    if (exists(entry.path() / "lab.cpp")) CHECK_MESSAGE(has(built, ' ' + id + ' '), id);
  }
}

TEST_CASE("audit exits with 0 for a sound lab, 1 for an unsound one and 2 for wrong usage") {
  const testing::ScratchWorkbook workbook;
  const std::string audit = "build/clinic audit --backend sim --seeds ";
  const testing::Ran sound = workbook.run(audit + "1");
  CHECK(sound.status == 0);
  CHECK(has(sound.out, "1 of 1 lab sound"));

  workbook.write("labs/" + workbook.lab() + "/starter.cu",
                 workbook.read("solutions/" + workbook.lab() + "/kernel.cu"));
  const testing::Ran solved = workbook.run(audit + "1 --seed 7 " + workbook.lab());
  CHECK(solved.status == 1);
  CHECK(has(solved.out, "UNSOUND"));
  CHECK(has(solved.out, " 7,"));  // The seed, wherever the line breaks.

  CHECK(workbook.run(audit + "0").status == 2);
}

}  // namespace
}  // namespace clinic::cli
