// For tests: a program in fixtures/ that does one thing for each value of its first argument. It is
// built once.
#pragma once

#include <doctest/doctest.h>

#include <algorithm>

#include "report/wording/wording.hpp"
#include "runtime/checkup.hpp"
#include "support/files.hpp"
#include "testing/environment.hpp"
#include "testing/shell.hpp"

namespace clinic::runtime {

inline bool has_nvcc() { return !compile::find_toolkit().nvcc.empty(); }

class FixtureProgram {
 public:
  struct Mistake {
    std::string name;
    check::Kind kind;
    std::string words;
  };

  explicit FixtureProgram(const std::string& file)
      : source_(testing::source_root() / "grader/runtime/fixtures" / file),
        built_(build({.sources = {source_}}, compile::find_toolkit(), folder_.path())) {
    REQUIRE(built_.errors.empty());
  }

  [[nodiscard]] report::ProgramResult run(const std::string& name, bool check_races = true) const {
    return run_with({.arguments = {name}, .limit = 1'000'000, .check_races = check_races});
  }
  [[nodiscard]] report::ProgramResult run_with(const Settings& settings) const {
    return check_executable(settings, built_);
  }

  // It must be the one finding, which is returned.
  check::Finding expect(const Mistake& mistake) const {
    const report::ProgramResult result = run(mistake.name);
    INFO(mistake.name, report::to_text(result, source_, {}));
    CHECK(result.findings.size() == 1);
    if (result.findings.empty()) return {};
    const check::Finding& finding = result.findings.front().finding;
    CHECK(finding.kind == mistake.kind);
    CHECK(testing::has(report::message_of(finding), mistake.words));
    return finding;
  }

  // Gives its notes.
  std::vector<std::string> expect_clean(const std::string& name) const {
    const report::ProgramResult result = run(name);
    INFO(name, report::to_text(result, source_, {}));
    CHECK(result.verdict() == grade::Verdict::pass);
    CHECK(result.exit_status == 0);
    return result.notes;
  }

  // The line whose comment has that word.
  [[nodiscard]] int line_marked(const std::string& name) const {
    const std::string text = support::read_file(source_);
    int number = 0;
    for (const std::string_view line : support::split_lines(text)) {
      ++number;
      const std::string comment(line.substr(std::min(line.find("  //"), line.size())));
      if (testing::has(comment + ' ', ' ' + name + ' ')) return number;
    }
    return 0;
  }

 private:
  support::TemporaryFolder folder_;
  std::string source_;
  Built built_;
};

}  // namespace clinic::runtime
