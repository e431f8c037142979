#include <doctest/doctest.h>

#include <optional>
#include "support/channel.hpp"
#include "support/process.hpp"
#include "testing/scratch_workbook.hpp"

using namespace clinic;
using namespace clinic::testing;

namespace {

// It ends because its reader has gone. The time-out only keeps a broken one from hanging the tests.
class Watching {
 public:
  explicit Watching(const ScratchWorkbook& workbook) {
    auto [ours, theirs] = support::Channel::make_pair();
    output_ = std::move(ours);
    watch_.emplace(support::CommandLine{
        .words = {"env", "-C", workbook.root(), "timeout", "600", "build/clinic", "watch"},
        .redirections = {{STDOUT_FILENO, theirs.fd()}}});
  }
  ~Watching() {
    output_ = {};
    CHECK(WEXITSTATUS(watch_->wait()) != 124);
  }

  // All that it prints before it waits again.
  std::string next() {
    std::string text;
    for (char c = 0; !(has(text, "\nWatching ") && c == '\n') && ::read(output_.fd(), &c, 1) == 1;)
      text += c;
    return text;
  }

 private:
  support::Channel output_;
  std::optional<support::Process> watch_;
};

}  // namespace

TEST_CASE("watch grades each save, outlives a missing file, and moves on after a pass") {
  const ScratchWorkbook workbook(2);
  const std::string kernel = "labs/" + workbook.lab() + "/kernel.cu";
  Watching watching(workbook);
  std::string text = watching.next();
  CHECK(text.starts_with(workbook.lab() + "  FAIL"));
  CHECK_FALSE(has(text, "\x1b"));

  CHECK(workbook.run("echo oops >>" + kernel).status == 0);
  CHECK(has(watching.next(), "| oops\n"));

  std::filesystem::remove(workbook.root() / kernel);
  CHECK(has(watching.next(), kernel + " is missing"));

  workbook.solve();
  text = watching.next();
  CHECK(has(text, workbook.lab() + "  PASS"));
  CHECK(has(text, "Watching labs/" + workbook.lab(1)));

  workbook.solve(1);
  text = watching.next();
  CHECK(has(text, "You have passed every lab."));
  CHECK(has(text, "build/clinic check "));
}

TEST_CASE("watch starts where the student left off") {
  const ScratchWorkbook workbook(2);
  workbook.solve();
  CHECK(workbook.run("build/clinic grade 1").status == 0);
  CHECK(Watching(workbook).next().starts_with(workbook.lab(1) + "  FAIL"));
}
