#include "audit/mutants.hpp"

#include <doctest/doctest.h>

#include <algorithm>

namespace clinic::audit {
namespace {

const compile::Signature kKernel{"k", "int* out, int width, int height"};

std::vector<std::string> variants_of(std::string_view source) {
  std::vector<std::string> lines;
  for (const Mutant& mutant : mutants_of(source, kKernel)) lines.push_back(mutant.change.becomes);
  return lines;
}

TEST_CASE("each kind of slip is made") {
  const std::vector<std::pair<std::string, std::string>> slips{
      {"__syncthreads();", ";"},
      {"__syncthreads();", "__syncwarp();"},
      {"if (i < n) {", "if (i <= n) {"},
      {"if (f(i) < (n)) {", "if (true) {"},
      {"atomicAdd(&a[i], v);", "plainAdd(&a[i], v);"},
      {"int i = threadIdx.x;", "int i = threadIdx.y;"},
      {"int i = threadIdx.x;", "int i = blockIdx.x;"},
      {"tile[a[i]][j] = v;", "tile[j][a[i]] = v;"},
      {"int n = y * width;", "int n = y * height;"},
      {"#define TILE 16", "#define TILE 15"},
      {"float sum = 0.0f;", "float sum = 1.0f;"},
  };
  for (const auto& slip : slips) {
    CAPTURE(slip.second);
    CHECK(std::ranges::count(variants_of(slip.first), slip.second) == 1);
  }
}

TEST_CASE("the first read of an argument gets the slips that its range allows") {
  const auto slips = [](std::string_view source, const lab::Range& range) {
    std::vector<std::string> lines;
    for (const Mutant& mutant : mutants_of(source, kKernel, {&range, 1})) {
      if (mutant.change.becomes.find("slip") != std::string::npos)
        lines.push_back(mutant.change.becomes);
    }
    return lines;
  };
  CHECK(slips("out[0] = 1;\nint* row = out + 8;\nf(row[i]);\ng(out[i]);", lab::any<int>("out")) ==
        std::vector<std::string>{"f(slipViaFloat(row[i]));", "f(slipOverflow(row[i]));",
                                 "f(slipStopAt(row[i], -2147483648));", "f(slipStopAt(row[i], 0));",
                                 "f(slipStopAt(row[i], 2147483647));"});
  CHECK(slips("void k(int width) {\nf(width);", {"width", 1, 32}) ==
        std::vector<std::string>{"f(slipStopAt(width, 1));", "f(slipStopAt(width, 32));"});
  CHECK(slips("f(width);", {"width", 1}).empty());
}

TEST_CASE("comments, strings, includes and declarations of parameters are left alone") {
  CHECK(variants_of("// a < b\n/* 1 +\n 2 */\n#include <a/b.h>\nf(\"x + 1\",\n").empty());
  CHECK(variants_of("void k(int* out, int width, int height) {").empty());
}

TEST_CASE("a mutant differs in one line, and lines that read alike are told apart") {
  const std::vector<Mutant> mutants = mutants_of("\xEF\xBB\xBF  f();\r\n\r\n    f();\r\n", kKernel);
  REQUIRE(mutants.size() == 2);
  CHECK(mutants[0].source == "  ;\n\n    f();\n");
  CHECK(mutants[1].line_number == 3);
  CHECK(mutants[1].change == Change{"f();", ";", 2});
}

TEST_CASE("a kernel with an atomic made plain compiles") {
  const std::string source = R"(__global__ void k(int* out, int width, int height) {
    *out = atomicAdd((float*)out, width) + atomicSub(out, width) + atomicMin(out, width);
    *out = atomicMax(out, width) + atomicAnd(out, width) + atomicOr((unsigned*)out, width);
    *out = atomicExch(out, width) + atomicCAS(out, width, height);
  })";
  compile::Compiler compiler;
  int built = 0;
  for (const Mutant& mutant : mutants_of(source, kKernel)) {
    if (mutant.change.becomes.find("plain") == std::string::npos) continue;
    const auto build = compiler.build({"k.cu", mutant.source}, kKernel, compile::Form::debug_ptx);
    built += build.status == compile::Build::Status::built ? 1 : 0;
  }
  CHECK(built == 8);
}

}  // namespace
}  // namespace clinic::audit
