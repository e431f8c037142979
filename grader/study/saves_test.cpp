#include "study/saves.hpp"

#include <doctest/doctest.h>

#include <fstream>
#include <thread>

#include "support/files.hpp"

using namespace clinic;
using study::SaveWatcher;
using support::write_file;
namespace fs = std::filesystem;

TEST_CASE("each way of saving counts once") {
  const support::TemporaryFolder folder;
  const fs::path first = folder.path() / "a/kernel.cu";
  const fs::path second = folder.path() / "b/kernel.cu";
  const fs::path elsewhere = folder.path() / "elsewhere.cu";
  write_file(first, "one");
  write_file(second, "one");
  SaveWatcher saves({first, second});
  const auto after_a_while = [&] {
    REQUIRE_FALSE(saves.next());
    std::this_thread::sleep_for(SaveWatcher::kInterval);
    return saves.next();
  };

  SUBCASE("in place, as soon as the file is closed") {
    std::ofstream file(second);
    file << "tw" << std::flush;
    CHECK_FALSE(saves.next());
    file << "o";
    file.close();
    CHECK(saves.next() == 1U);
  }
  SUBCASE("by renaming a draft over it, and twice in quick succession") {
    for (const char* text : {"two", "six"}) {
      write_file(first, text);
      CHECK(saves.next() == 0U);
    }
  }
  SUBCASE("by renaming it away and writing a new one") {
    fs::rename(first, first.string() + "~");
    CHECK_FALSE(saves.next());
    std::ofstream(first) << "two";
    CHECK(saves.next() == 0U);
  }
  SUBCASE("by emptying it first") {
    std::ofstream(first).close();
    CHECK_FALSE(saves.next());
    std::ofstream(first) << "two";
    CHECK(saves.next() == 0U);
  }
  SUBCASE("where inotify does not see it") {
    fs::create_hard_link(second, elsewhere);
    std::ofstream(elsewhere) << "two";
    CHECK(after_a_while() == 1U);
  }
  SUBCASE("after its folder has gone and come back") {
    fs::remove_all(first.parent_path());
    CHECK(after_a_while() == 0U);
    write_file(first, "two");
    CHECK(after_a_while() == 0U);
    write_file(first, "three");
    CHECK(saves.next() == 0U);
  }
  write_file(first.parent_path() / ".kernel.cu.swp", "an editor's own");
  CHECK_FALSE(after_a_while());
}
