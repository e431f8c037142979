#include "runtime/block_sample.hpp"
#include "runtime/fixture_program.hpp"

namespace clinic::runtime {
namespace {

const FixtureProgram& large_program() {
  static const FixtureProgram program("large.cu");
  return program;
}

const FixtureProgram& huge_program() {
  static const FixtureProgram program("huge.cu");
  return program;
}

report::ProgramResult sampled(const std::string& name) {
  return huge_program().run_with({.arguments = {name}, .threads = 2, .sample_time = Seconds(5)});
}

TEST_CASE("a large launch has the same report on any number of cores" *
          doctest::skip(!has_nvcc())) {
  for (const auto& [name, words] : std::vector<std::pair<std::string, std::string>>{
           {"in-place", "CLEAN"},
           {"reverse", "CLEAN"},
           {"sum", "CLEAN"},
           {"many-buffers", "CLEAN"},
           {"past-the-end", "out-of-bounds read of x[524288]"},
           {"overwrites", "of block (700,0,0)"},
           {"reads-ahead", "of block (1800,0,0)"},
           {"skips-barrier", "both in block (1500,0,0)"},
           {"reads-unwritten", "blank[0]"},
           {"spreads-unwritten", "blank[0]"},
           {"divides", "3 / 0"},
           {"misaligned", "misaligned"}}) {
    const auto text_with = [&, name = name](unsigned threads) {
      const auto result = large_program().run_with({.arguments = {name}, .threads = threads});
      return report::to_text(result, name, {.width = 1000});
    };
    const std::string on_one_machine = text_with(0);
    INFO(on_one_machine);
    CHECK(testing::has(on_one_machine, words));
    for (const unsigned threads : {1, 5}) CHECK(text_with(threads) == on_one_machine);
  }
}

TEST_CASE("a launch that is not run again has its results, and its place in its stream" *
          doctest::skip(!has_nvcc())) {
  large_program().expect_clean("repeats");
  large_program().expect({"repeat-in-other-stream", check::Kind::race, "shift"});
}

TEST_CASE("a sample has the corners, their neighbours and the middles of the edges") {
  const std::vector<std::uint32_t> ranks = telling_blocks({100, 50}, 0);
  CHECK(ranks[0] == 4999);
  for (const std::uint32_t rank : {0, 99, 4900, 1, 100, 4998, 4899, 50, 2500, 2599, 4950})
    CHECK(std::count(ranks.begin(), ranks.begin() + 40, rank) != 0);
  CHECK(std::ranges::max(ranks) < 5000);
  CHECK(ranks != telling_blocks({100, 50}, 2));
  CHECK(std::ranges::max(telling_blocks(1, 0)) == 0);
}

TEST_CASE("a sample finds the faults of a huge launch" * doctest::skip(!has_nvcc())) {
  for (const auto& [name, kind] : {std::pair{"no-guard", check::Kind::out_of_bounds},
                                   {"no-guard-later", check::Kind::out_of_bounds},
                                   {"no-barrier", check::Kind::race}}) {
    const report::ProgramResult result = sampled(name);
    INFO(report::to_text(result, "huge.cu", {}));
    REQUIRE(result.findings.size() == 1);
    CHECK(result.findings[0].finding.kind == kind);
    CHECK(result.findings[0].finding.line() == huge_program().line_marked(name));
  }
}

TEST_CASE("what a sample skips causes no finding, and no pass" * doctest::skip(!has_nvcc())) {
  for (const char* name : {"barrier", "compares", "indexes", "flag", "flag-by-pointer",
                           "flag-through-host", "count-as-argument", "host-leaves-out-work",
                           "managed-count", "chain", "waits-for-flag", "timing-loop"}) {
    const report::ProgramResult result = sampled(name);
    INFO(std::string(name), report::to_text(result, "huge.cu", {}));
    CHECK(result.verdict() == grade::Verdict::not_graded);
    CHECK(result.skipped_blocks > result.blocks / 2);
    CHECK(result.skipped_blocks < result.blocks);
    CHECK(testing::has(result.problem, "--sample checked"));
  }
}

TEST_CASE("a sample that has left nothing out can pass" * doctest::skip(!has_nvcc())) {
  CHECK(sampled("small").verdict() == grade::Verdict::pass);
}

}  // namespace
}  // namespace clinic::runtime
