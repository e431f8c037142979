#include "report/terminal.hpp"

#include <doctest/doctest.h>

#include "report/sample_results.hpp"

using namespace clinic;
using namespace clinic::report;

TEST_CASE("a failure gives the cause, the evidence, the points and the next steps") {
  CHECK(to_text(sample_failure(), "sum[0] += x;", {}, {{"again", "clinic grade 07"}}) ==
        R"(07-sample  FAIL  10/100    H100 + simulator, seed 4

k.cu:1: race on sum[0]
     1 | sum[0] += x;
  Nothing orders the two.
  Seen in case b2.

  smallest failing launch  <<<2, 2>>>
    sum[0] is 1; the reference gives 12
    Every element is wrong.
                got   expected
      sum[0]      1         12
      sum[1]   -2.5          7

  reported  10/10   passed 1 case
  shapes     0/40   failed
  budget     0/50   skipped until the checks above pass

note   line 1: x is unused

again  clinic grade 07
)");
}

TEST_CASE("a wrong output is given once") {
  grade::Result result = sample_failure();
  result.findings = {{.fault = check::Fault::wrong_output,
                      .details = {"<<<2, 2>>>", result.evidence[0].summary},
                      .case_id = "b2"}};
  CHECK(to_text(result, "", {}).find("wrong output\n\n  smallest") != std::string::npos);
  result.evidence.insert(result.evidence.begin(), {.label = "another", .case_id = "b1"});
  CHECK(to_text(result, "", {}).find("wrong output, at smallest") != std::string::npos);
  result.evidence.clear();
  CHECK(to_text(result, "", {}).find("wrong output\n  At <<<2, 2>>>") != std::string::npos);
}

TEST_CASE("a pass sets the counts and the time beside the reference's") {
  CHECK(to_text(sample_pass(), "", {}) == R"(07-sample  PASS  100/100    H100 + simulator, seed 1

  shapes   100/100  passed 1,200 cases

  counted on <<<4, 64>>>                yours   reference
    instructions, all threads          12,000         900
    atomics                                 0           4
  timed on <<<4096, 256>>>              yours   reference
    GPU time, which earns no points   1.25 ms     11.5 µs
)");
}

TEST_CASE("with no GPU and no reference, the report claims neither") {
  grade::Result result = sample_pass();
  result.gpu.reset();
  result.microseconds.reset();
  result.counts->reference.reset();
  const std::string text = to_text(result, "", {});
  CHECK(text.find("reference") == std::string::npos);
  CHECK(text.find("Only the simulator ran") != std::string::npos);
}

TEST_CASE("what was not graded has a reason and no score") {
  CHECK(to_text({.lab = "07-sample", .seed = 1, .cases_run = 1, .problem = "the GPU is lost."}, "",
                {}) ==
        "07-sample  NOT GRADED    simulator, seed 1\n\nnot graded: the GPU is lost.\n");
}

TEST_CASE("headlines line up, and one case has no score") {
  CHECK(headline(sample_failure(), {}, 12) == "07-sample     FAIL   10/100");
  CHECK(headline({.lab = "07-sample", .verdict = grade::Verdict::pass, .only_case = "b2"}, {}) ==
        "07-sample  PASS  case b2 alone");
}

TEST_CASE("colour changes no word or space") {
  for (const grade::Result& result : {sample_failure(), sample_pass()}) {
    std::string text = to_text(result, "sum[0] += x;", {.colour = true});
    REQUIRE(text.find('\x1b') != std::string::npos);
    for (std::size_t i = 0; (i = text.find('\x1b')) != std::string::npos;) {
      text.erase(i, text.find('m', i) - i + 1);
    }
    CHECK(text == to_text(result, "sum[0] += x;", {}));
  }
}

TEST_CASE("a brief report has the first cause and its launch, and counts the other causes") {
  grade::Result result = sample_failure();
  result.notes.clear();
  result.evidence[0].elements.clear();
  result.evidence.push_back({.label = "the reported launch", .case_id = "b64"});
  result.findings.push_back({.kind = check::Kind::uninitialized, .details = {"use of x"}});
  result.findings.push_back({.kind = check::Kind::wrong_result, .details = {"wrong output"}});
  CHECK(to_brief_text(result, "sum[0] += x;", {}) ==
        R"(07-sample  FAIL  10/100    H100 + simulator, seed 4

k.cu:1: race on sum[0]
     1 | sum[0] += x;
  Nothing orders the two.
  Seen in case b2.

  smallest failing launch  <<<2, 2>>>
    sum[0] is 1; the reference gives 12
    Every element is wrong.

note   1 more finding after this one.
)");
}
