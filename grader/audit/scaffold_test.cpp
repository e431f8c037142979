#include "audit/scaffold.hpp"

#include <doctest/doctest.h>

#include "support/error.hpp"
#include "support/files.hpp"
#include "testing/environment.hpp"
#include "testing/shell.hpp"

namespace clinic::audit {
namespace {

namespace fs = std::filesystem;
using support::read_file;
using support::write_file;

struct Author {
  Author() { write_file(root / "labs/20-early/lab.cpp", ""); }

  std::vector<fs::path> make(const std::string& id) const {
    return scaffold(testing::source_root(), root, id);
  }

  support::TemporaryFolder folder;
  fs::path root = folder.path();
};

TEST_CASE_FIXTURE(Author, "a new lab has every file, under its own id") {
  for (const fs::path& path : make("42-mine")) {
    CHECK_FALSE(testing::has(read_file(path), "00-template"));
  }
  CHECK(testing::has(read_file(root / "labs/42-mine/lab.cpp"), ".id = \"42-mine\""));
  CHECK(read_file(root / "labs/42-mine/kernel.cu") == read_file(root / "labs/42-mine/starter.cu"));
  for (const char* path : {"labs/42-mine/samples", "solutions/42-mine/kernel.cu",
                           "solutions/42-mine/README.md", "handouts/42-mine.md"}) {
    CHECK(fs::exists(root / path));
  }
}

TEST_CASE_FIXTURE(Author, "a refusal changes nothing") {
  write_file(root / "handouts/42-mine.md", "a draft");
  for (const char* id : {"", "mine", "4-mine", "42-", "42-My-Bug", "42-a b", "42-../up", "42-7",
                         "20-mine", "42-early", "42-template", "42-mine"}) {
    CAPTURE(id);
    CHECK_THROWS_AS(make(id), support::UserError);
  }
  CHECK(read_file(root / "handouts/42-mine.md") == "a draft");
  CHECK_THROWS_AS(scaffold(root, root, "43-no-template"), support::UserError);
  CHECK(std::distance(fs::directory_iterator(root / "labs"), {}) == 1);
  CHECK_FALSE(fs::exists(root / "solutions"));
}

}  // namespace
}  // namespace clinic::audit
