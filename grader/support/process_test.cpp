#include "support/process.hpp"

#include <doctest/doctest.h>

#include "testing/variable.hpp"

using namespace clinic::support;

TEST_CASE("a program's words reach it unread, and its two streams come back as asked") {
  const Words words{"sh", "-c", "cat; echo \"$0\"; echo aside >&2; exit 3", "it's $HOME"};
  const Finished apart = run({words}, Errors::apart);
  CHECK(apart.status == 3);
  CHECK(apart.out == "it's $HOME\n");
  CHECK(apart.err == "aside\n");
  CHECK(run({words}).out == "it's $HOME\naside\n");
  CHECK(run({{"sh", "-c", "kill -9 $$"}}).status == 137);
}

TEST_CASE("a program's environment overrides ours, or takes its place") {
  const clinic::testing::Variable first("FIRST", "ours");
  const clinic::testing::Variable second("SECOND", "ours");
  CommandLine command{.words = {"sh", "-c", "echo $FIRST $SECOND"}, .environment = {"FIRST=own"}};
  CHECK(run(command).out == "own ours\n");
  command.inherits_environment = false;
  CHECK(run(command).out == "own\n");
}

TEST_CASE("two descriptors can trade places") {
  Capture first;
  Capture second;
  run({.words = {"sh", "-c", "echo one >/dev/fd/$0", std::to_string(first.fd())},
       .redirections = {{first.fd(), second.fd()}, {second.fd(), first.fd()}}});
  run({.words = {"sh", "-c", "echo two >/dev/fd/$0", std::to_string(second.fd())},
       .redirections = {{first.fd(), second.fd()}, {second.fd(), first.fd()}}});
  CHECK(first.take(9) == "two\n");
  CHECK(second.take(9) == "one\n");
}

TEST_CASE("a missing program is named") {
  CHECK_THROWS_WITH(run({{"no-such-program"}}), "no-such-program: No such file or directory");
}
