#include "study/restart.hpp"

#include <doctest/doctest.h>

#include "support/files.hpp"

using namespace clinic;
using study::restart;
using support::read_file;
using support::write_file;
namespace fs = std::filesystem;

TEST_CASE("a restart loses nothing") {
  const support::TemporaryFolder folder;
  const fs::path kernel = folder.path() / "kernel.cu";
  const auto saved = [&](int number) {
    return fs::path(kernel.string() + ".saved-" + std::to_string(number));
  };
  const auto start_again = [&] { return restart(kernel, "start\n", "blank\n"); };

  SUBCASE("each different attempt gets a copy of its own, byte for byte") {
    const std::string large(3'000'000, 'x');
    for (const auto& [work, number] :
         {std::pair<std::string, int>{"start\r\n", 1}, {large, 2}, {"start\r\n", 1}}) {
      write_file(kernel, work);
      CHECK(start_again() == saved(number));
      CHECK(read_file(saved(number)) == work);
    }
    CHECK(read_file(saved(2)) == large);
    CHECK(study::saved_copies(kernel).size() == 2);
  }
  SUBCASE("a missing or untouched kernel needs no copy") {
    CHECK_FALSE(start_again());
    CHECK_FALSE(start_again());
    write_file(kernel, "blank\n");
    CHECK_FALSE(start_again());
    CHECK(study::saved_copies(kernel).empty());
  }
  SUBCASE("the file behind a link is left alone") {
    write_file(folder.path() / "mine.cu", "work");
    fs::create_symlink("mine.cu", kernel);
    CHECK(start_again() == saved(1));
    CHECK(read_file(folder.path() / "mine.cu") == "work");
  }
  CHECK(read_file(kernel) == "start\n");
}
