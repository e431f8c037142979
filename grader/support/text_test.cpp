#include "support/text.hpp"

#include <doctest/doctest.h>

using namespace clinic::support;

TEST_CASE("printable text keeps letters of any language and loses what steers a terminal") {
  CHECK(printable("naïve\t名前\n") == "naïve\t名前\n");
  CHECK(printable("\x1b[2Jx\r\n") == "\uFFFD[2Jx\n");
  CHECK(printable("caf\xe9 \xc2\x9b") == "caf\uFFFD \uFFFD");
  CHECK(printable(std::string("a\0b\xe2\x82", 5)) == "a\uFFFDb\uFFFD\uFFFD");
}

TEST_CASE("a shell word is quoted only when it must be") {
  CHECK(shell_quote("labs/03/kernel.cu") == "labs/03/kernel.cu");
  CHECK(shell_quote("it's $HOME") == "'it'\\''s $HOME'");
  CHECK(shell_quote("") == "''");
}

TEST_CASE("lines split at either ending") {
  CHECK(split_lines("a\r\n\nb\n") == std::vector<std::string_view>{"a", "", "b"});
  CHECK(trim(" \ta b\r\n") == "a b");
}

TEST_CASE("numbers and lists read as prose") {
  CHECK(counted(1, "thread") == "1 thread");
  CHECK(counted(1002003, "access") == "1,002,003 accesses");
  CHECK(listed(std::vector<std::string>{"a", "b", "c"}) == "a, b and c");
}

TEST_CASE("a slip gets a suggestion and nonsense gets none") {
  const std::vector<std::string> choices{"atomics", "indexing"};
  CHECK(nearest("atmoics", choices).value_or("") == "atomics");
  CHECK_FALSE(nearest("zebra", choices).has_value());
}

TEST_CASE("a number may have a decimal comma, and nothing after it") {
  CHECK(parse_number(" 8,5") == 8.5);
  CHECK(!parse_number("nan"));
  CHECK(!parse_number("10 points"));
}
