#include "report/style.hpp"

#include <doctest/doctest.h>
#include <fcntl.h>
#include <sys/ioctl.h>

#include <cstdlib>

#include "report/columns.hpp"
#include "support/descriptor.hpp"

using namespace clinic;
using report::Style;

TEST_CASE("a paragraph breaks at spaces and hangs under its lead") {
  const Style style{.width = 26};
  CHECK(style.paragraph("note  ", "one two three four five six\n  seven") ==
        "note  one two three four\n      five six\n        seven\n");
  CHECK(style.paragraph("", "see a/path/that/is/too/long/for/one/line now") ==
        "see\na/path/that/is/too/long/for/one/line\nnow\n");
  CHECK(style.paragraph("", "a\n\n\x1b[2Jb") == "a\n\n\uFFFD[2Jb\n");
}

TEST_CASE("paint takes no columns, and a character takes one") {
  const Style style{.colour = true, .width = 24};
  CHECK(style.paragraph(style.bold("é: "), "éééééééééé éééééééééé é") ==
        "\x1b[1mé: \x1b[0méééééééééé éééééééééé\n   é\n");
  CHECK(report::first_columns("éab", 2) == "éa");
  CHECK(report::one_line("é\tb\nc") == "é   b c");
}

TEST_CASE("a wide character takes two columns, and a combining mark none") {
  CHECK(report::columns_of("変数e\u0301") == 5);
  CHECK(report::first_columns("変数", 3) == "変");
  CHECK(report::first_columns("e\u0301x", 1) == "e\u0301");
  CHECK(report::one_line("変\tx") == "変  x");
  CHECK(report::tabulate({{"変数", "1"}, {"e\u0301", "値"}}) ==
        std::vector<std::string>{"変数    1", "e\u0301      値"});
  CHECK(Style{.width = 24}.paragraph("注 ", "変数変数変数 変数変数変数") ==
        "注 変数変数変数\n   変数変数変数\n");
}

TEST_CASE("a table sets its first column left and the others right") {
  CHECK(report::tabulate({{"", "got"}, {"out[10]", "5"}}) ==
        std::vector<std::string>{"          got", "out[10]     5"});
}

TEST_CASE("colour is for a terminal only, and never under NO_COLOR") {
  const support::Descriptor terminal(support::checked(::posix_openpt(O_RDWR | O_NOCTTY), "pty"));
  const support::Descriptor file(::open("/dev/null", O_WRONLY));
  const winsize size{.ws_row = 24, .ws_col = 72};
  ::ioctl(terminal.get(), TIOCSWINSZ, &size);
  ::setenv("TERM", "xterm", 1);
  ::unsetenv("NO_COLOR");
  CHECK(Style::for_stream(terminal.get()).colour);
  CHECK(Style::for_stream(terminal.get()).width == 72);
  CHECK_FALSE(Style::for_stream(file.get()).colour);
  ::setenv("NO_COLOR", "1", 1);
  CHECK_FALSE(Style::for_stream(terminal.get()).colour);
}
