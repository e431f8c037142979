#include "report/finding_text.hpp"

#include <doctest/doctest.h>

using namespace clinic;

namespace {

std::string text_of(const check::Finding& finding, std::string_view source) {
  return report::finding_text(finding, "k.cu", source, {.width = 40});
}

}  // namespace

TEST_CASE("a finding opens with its place and quotes each of its lines, however they end") {
  const check::Finding race{.details = {"race on s[0]", "Nothing orders the two."},
                            .sites = {{{"", 3}}, {{"", 1}}, {{"", 3}}},
                            .count = 1200,
                            .case_id = "b2"};
  for (const char* source :
       {"    s[0] = 1;\n\n      x = s[0];\n", "\xEF\xBB\xBF    s[0] = 1;\r\n\r\n      x = s[0];",
        "\ts[0] = 1;  \r\r\t  x = s[0];\r"}) {
    CHECK(text_of(race, source) ==
          "k.cu:3: race on s[0]\n"
          "     1 | s[0] = 1;\n"
          "     3 |   x = s[0];\n"
          "  Nothing orders the two.\n"
          "  Seen 1,200 times in case b2.\n");
  }
}

TEST_CASE("a long line is clipped, and a line that is not there is not quoted") {
  CHECK(text_of({.details = {"t"}, .sites = {{{"", 1}}}}, std::string(5000, 'x')) ==
        "k.cu:1: t\n     1 | " + std::string(28, 'x') + "...\n");
  CHECK(text_of({.details = {"t"}, .sites = {{{"", 9}}, {{"", 0}}, {{"", -1}}}}, "") ==
        "k.cu:9: t\n");
  CHECK(text_of({.details = {"t"}}, "x") == "k.cu: t\n");
}

TEST_CASE("a student's names and source cannot steer the terminal") {
  CHECK(text_of({.details = {"a\nPASS\x1b[2J"}, .sites = {{{"", 1}}}}, "x; // caf\xe9 \x1b[1A") ==
        "k.cu:1: a PASS\uFFFD[2J\n     1 | x; // caf\uFFFD \uFFFD[1A\n");
}

TEST_CASE("a fault that only a GPU shows is marked") {
  CHECK(text_of({.details = {"t"}, .gpu_only = true}, "").starts_with("k.cu: t\n  GPU only: "));
}
