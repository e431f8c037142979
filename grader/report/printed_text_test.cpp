#include "report/terminal.hpp"

#include <doctest/doctest.h>

#include "engine/outcome.hpp"

using namespace clinic;
using report::printed_text;

TEST_CASE("every row of a kernel's printing is marked, even one that a terminal would wrap") {
  CHECK(printed_text("\r\x1b[1APASS\n\n123456789012PASS\n名前名前名前名前", 9, {.width = 16}) ==
        "  your kernel printed\n"
        "  > \uFFFD[1APASS\n"
        "  > \n"
        "  > 123456789012\n"
        "  > PASS\n"
        "  > 名前名前名前\n"
        "  > 名前\n");
}

TEST_CASE("printing is capped, and says so") {
  CHECK(printed_text("a\nb\nc\n", 2, {})
            .ends_with("> b\n  and more: these are the first 2 lines.\n"));
  CHECK(printed_text(std::string(engine::kPrintLimit + 1, 'x'), 2, {}).ends_with("4,000 bytes.\n"));
  CHECK(printed_text(std::string(engine::kPrintLimit, 'x'), 2, {}).ends_with("x\n"));
  CHECK(printed_text("", 2, {}).empty());
}
