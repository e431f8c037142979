#include <doctest/doctest.h>

#include "compile/fixture.hpp"
#include "support/text.hpp"

using namespace clinic::compile;
using namespace clinic::compile::fixture;
using clinic::support::contains;

TEST_CASE("an error keeps its line") {
  const Build failed = build(kernel("*out = threadidx.x;"));
  CHECK(told(failed) == "3: identifier \"threadidx\" is undefined");
  CHECK(failed.errors.at(0).file() == "/kernel.cu");
  CHECK(failed.errors[0].kind == clinic::check::Kind::compile_error);
  CHECK_TOLD(build(kernel("", "#include \"helper_cuda.h\"")),
             "1: helper_cuda.h cannot be included");
  CHECK_TOLD(build(kernel("if (*in) {")), "4: the file ends in the middle of something");
  CHECK(contains(told(build(kernel("atomicAdd((char*)out, 1);"))), "argument types are"));
  CHECK(contains(told(build(kernel("*out = 2 \u2013 1;"))), "a character outside ASCII"));
}

TEST_CASE("a function without __device__ is explained") {
  const std::string said =
      told(build(kernel("*out = twice(*in);", "int twice(int x) { return 2 * x; }")));
  CHECK_MESSAGE(said.starts_with("3: calling a __host__ function"), said);
  CHECK(contains(said, "mark it so"));
}

TEST_CASE("what only the assembler refuses has a line too") {
  const auto cubin = [](const std::string& source) { return build(source, Form::optimised_cubin); };
  CHECK_TOLD(cubin(kernel("__shared__ volatile int s[100000]; s[*in] = 1; *out = s[0];")),
             "3: too much shared memory: The __shared__ arrays of fill take 400,000 bytes");
  CHECK_TOLD(cubin(kernel("*out = f(1);", "__device__ int f(int);")),
             "1: f(int) is called but never defined");
  CHECK_TOLD(cubin(kernel("asm volatile(\"nonsense;\");")),
             "3: the assembler refuses an instruction");
}

TEST_CASE("errors are few, in range and harmless to a terminal") {
  std::string body;
  for (int i = 0; i < 500; ++i) body += "*out = missing" + std::to_string(i) + ";\n";
  const Build flood = build(kernel(body));
  CHECK(flood.errors.size() == 8);
  CHECK(contains(told(flood), "More errors follow"));
  CHECK_TOLD(build(kernel("#line 9999\n*out = missing;")), "identifier \"missing\"");
  CHECK(!contains(told(build(kernel("", "#error \x1b[2J"))), "\x1b"));
}

TEST_CASE("a warning that may point at a bug is a note, and an idle one is not") {
  const Build warned = build(kernel("int unused, sum;\n*out = sum;"));
  REQUIRE(warned.notes.size() == 1);
  CHECK(warned.notes[0] == "line 4: variable \"sum\" is used before its value is set");
}
