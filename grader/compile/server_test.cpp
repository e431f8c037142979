#include <doctest/doctest.h>

#include "compile/fixture.hpp"
#include "support/confinement.hpp"
#include "support/files.hpp"
#include "support/text.hpp"
#include "testing/orphans.hpp"
#include "testing/variable.hpp"

using namespace clinic;
using namespace clinic::compile;
using namespace clinic::compile::fixture;
using namespace std::chrono_literals;
using support::contains;

namespace {

// About 10^12 tokens.
std::string macro_bomb() {
  std::string macros = "#define M0 1+\n";
  for (int i = 1; i <= 40; ++i) {
    const std::string half = " M" + std::to_string(i - 1);
    macros += "#define M" + std::to_string(i) + half + half + "\n";
  }
  return kernel("*out = M40 1;", macros);
}

// What the source is told, after which the same compiler must build a right one.
std::string told_under(const Limits& limits, const std::string& source) {
  Compiler compiler(limits);
  std::string said = told(compiler.build({"", source}, kFill, Form::debug_ptx));
  CHECK_TOLD(compiler.build({"", kernel("")}, kFill, Form::debug_ptx), "built");
  return said;
}

const support::Role endless_build("endless-build", [](support::Channel& parent) {
  Compiler compiler;
  parent.send(compiler.toolchain().version);
  compiler.build({"", macro_bomb()}, kFill, Form::debug_ptx);
});

}  // namespace

TEST_CASE("the compiler dies with a grader that is killed") {
  CHECK(!testing::leaves_orphans(endless_build));
}

TEST_CASE("with Landlock, no file of the host can be included or echoed" *
          doctest::skip(!support::can_confine())) {
  const support::TemporaryFolder folder;
  const std::string solution = folder.path() / "solution.cu";
  const std::string secret = folder.path() / "secret.txt";
  support::write_file(solution, kernel(""));
  support::write_file(secret, "#error swordfish\n");
  for (const std::string& path : {solution, secret, "../../../../../../../.." + secret}) {
    // The first include of each pair decides between NVRTC and nvcc.
    for (const char* first : {"stdio.h", "array"}) {
      const std::string said = told(build("#include <" + std::string(first) + ">\n#include \"" +
                                          path + "\"\n__global__ void f();"));
      CHECK_MESSAGE(said.starts_with("2: " + path + " cannot be included"), said);
      CHECK(!contains(said, "swordfish"));
    }
  }
  CHECK(Compiler().toolchain().confined);
}

TEST_CASE("without Landlock, it builds and says that it is not confined") {
  const testing::Variable pretend("CLINIC_NO_LANDLOCK", "1");
  Compiler compiler;
  CHECK(!compiler.toolchain().confined);
  CHECK_TOLD(compiler.build({"", kernel("")}, kFill, Form::debug_ptx), "built");
}

TEST_CASE("a file that exhausts the compiler is rejected, and the next is built") {
  CHECK(contains(told_under({.cpu_time = 1s}, macro_bomb()), "stopped after 1 second of CPU time"));
  const std::string under_nvcc =
      told_under({.cpu_time = 2s, .memory = 1 << 30}, "#include <array>\n" + macro_bomb());
  CHECK_MESSAGE(under_nvcc.starts_with("the file exhausts the compiler"), under_nvcc);
  const std::string table =
      kernel("*out = t[*in];", "__device__ char t[] = \"" + std::string(99'999, 'x') + "\";");
  CHECK(contains(told_under({.output = 1 << 16}, table), "It wrote more than"));
  const std::string deep = std::string(200'000, '(') + "1" + std::string(200'000, ')');
  CHECK(!told_under({.cpu_time = 5s}, kernel("*out = " + deep + ";")).starts_with("unfinished"));
}

TEST_CASE("running out of wall-clock time is no verdict on the source") {
  Compiler compiler({.wall_time = 100ms});
  CHECK_TOLD(compiler.build({"", macro_bomb()}, kFill, Form::debug_ptx),
             "unfinished: the compiler had not finished after 0.1 seconds");
}

TEST_CASE("a toolkit that is not there is named, with what to do") {
  const support::TemporaryFolder empty;
  const testing::Variable home("CLINIC_CUDA_HOME", empty.path());
  Compiler compiler;
  CHECK(compiler.toolchain().version.empty());
  CHECK(contains(compiler.toolchain().problem, "Run tools/start"));
  CHECK_TOLD(compiler.build({"", kernel("")}, kFill, Form::debug_ptx),
             "unfinished: NVRTC cannot be loaded from " + empty.path().string());
}
