// Each fault of the machine, in each process of a build, leaves a right file built or unfinished.
#include <doctest/doctest.h>
#include <fmt/core.h>
#include <sys/resource.h>
#include <unistd.h>

#include <csignal>
#include <fstream>
#include <future>
#include <set>

#include "compile/fixture.hpp"
#include "support/resources.hpp"

namespace clinic::compile::fixture {
namespace {

using Injection = void (*)(pid_t process);

void limit(pid_t process, decltype(RLIMIT_NOFILE) resource, rlim_t most) {
  const rlimit low{most, most};
  ::prlimit(process, resource, &low, nullptr);
}

// The server and its workers all have this program's name, so their depth tells them apart.
std::string step_of(const support::Descendant& process) {
  std::string name;
  std::getline(std::ifstream(fmt::format("/proc/{}/comm", process.id)), name);
  if (process.depth > 2) return name;
  return process.depth == 1 ? "server" : "worker";
}

// What a right file with a main() is told, when each process of that step gets the fault once it is
// seen, or only the first does. Nothing, if none was seen in time.
std::optional<std::string> told_with(Injection inject, const std::string& step, bool every_time) {
  std::set<pid_t> others;
  for (const support::Descendant& process : support::family_of(::getpid()))
    others.insert(process.id);
  auto build = std::async(std::launch::async, [] {
    return told(Compiler().build({"", kernel("") + kMain}, kFill, Form::optimised_cubin));
  });
  std::set<pid_t> hit;
  while (build.wait_for(std::chrono::milliseconds(1)) != std::future_status::ready) {
    for (const support::Descendant& process : support::family_of(::getpid())) {
      if (others.contains(process.id) || step_of(process) != step || (!every_time && !hit.empty()))
        continue;
      if (hit.insert(process.id).second) inject(process.id);
    }
  }
  return hit.empty() ? std::nullopt : std::optional(build.get());
}

void expect_no_rejection(Injection inject, bool every_time) {
  int injected = 0;
  for (const std::string step : {"server", "worker", "nvcc", "cc1plus", "cicc", "ptxas"}) {
    const auto said = told_with(inject, step, every_time);
    if (!said) continue;
    ++injected;
    CHECK_MESSAGE((said == "built" || said->starts_with("unfinished: ")), step, ": ", *said);
  }
  CHECK(injected >= 4);
}

TEST_CASE("a process that is killed never gets a file rejected") {
  expect_no_rejection([](pid_t process) { ::kill(process, SIGKILL); }, true);
  expect_no_rejection([](pid_t process) { ::kill(process, SIGTERM); }, true);
  expect_no_rejection([](pid_t process) { ::kill(process, SIGSEGV); }, false);
}

TEST_CASE("a process that can open no more files never gets a file rejected") {
  expect_no_rejection([](pid_t process) { limit(process, RLIMIT_NOFILE, 3); }, true);
}

TEST_CASE("a process whose writes fail never gets a file rejected") {
  expect_no_rejection([](pid_t process) { limit(process, RLIMIT_FSIZE, 100); }, false);
}

TEST_CASE("a file's own words are no fault of the machine") {
  const std::string body = "printf(\"No space left on device: could not be opened\", oops);";
  CHECK_TOLD(build(kernel(body)), "3: identifier");
  CHECK_TOLD(build(kernel(body) + kMain), "3: identifier");
  CHECK_TOLD(build(kernel("", "#include <array>\n#error Cannot fork")), "2: ");
}

}  // namespace
}  // namespace clinic::compile::fixture
