#include "study/blank.hpp"

#include <doctest/doctest.h>

using namespace clinic;
using study::blank_page;
using study::is_blank;

namespace {

const lab::Lab kFill{.id = "42-fill", .kernel = {"fill", "int* out, int n"}};
const std::string kContract = "// Fill out.\n//\n// Budget: none.\n";
const std::string kEmpty = "__global__ void fill(int* out, int n) {\n}\n";
const std::string kFilled = "__global__ void fill(int* out, int n) {\n  out[n] = 1;  // Oops\n}\n";

}  // namespace

TEST_CASE("a blank page has the whole contract, and nothing of the starter's code") {
  const std::string helper = "// Gives one.\n__device__ int one() { return 1; }\n";
  for (const std::string& start :
       {kContract, kContract + '\n' + helper, kContract + "constexpr int K = 1;\n\n" + helper,
        "\xEF\xBB\xBF" + kContract}) {
    CHECK(blank_page(kFill, start + kFilled) == kContract + kEmpty);
  }
  for (const std::string& whole :
       {"// A licence.\n\n" + kContract, std::string("/* Budget: none.\n\n   Fill out. */\n"),
        std::string("// Fill out.\n\n// n >= 1.\n")}) {
    CHECK(blank_page(kFill, whole + kFilled) == whole + kEmpty);
  }
  CHECK(blank_page(kFill, kFilled) == "// See handouts/42-fill.md.\n" + kEmpty);
}

TEST_CASE("a blank page keeps the headers, and half precision only if the parameters have it") {
  const std::string starter = kContract + "#include <cuda_fp16.h>\n#include <mma.h>\n" + kFilled;
  CHECK(blank_page(kFill, starter) == kContract + "#include <mma.h>\n\n" + kEmpty);
  CHECK(blank_page({.kernel = {"fill", "half* out", compile::HostCode::host_pointers}}, starter) ==
        kContract + "#include <cuda_fp16.h>\n#include <mma.h>\n\nvoid fill(half* out) {\n}\n");
}

TEST_CASE("a long signature is wrapped under its first parameter") {
  const std::string wide = "int " + std::string(70, 'a');
  CHECK(blank_page({.kernel = {"fill", wide + ", int* out, int n"}}, kContract) ==
        kContract + "__global__ void fill(" + wide + ",\n" + std::string(21, ' ') +
            "int* out, int n) {\n}\n");
}

TEST_CASE("a file is blank until it has code of its own") {
  CHECK(is_blank(kFill, kContract + "#include <mma.h>\n" + kEmpty));
  CHECK(is_blank(kFill, "__global__ void fill(int *out, int n)\r\n{\r\n  // To do\r\n}"));
  CHECK_FALSE(is_blank(kFill, kFilled));
  CHECK_FALSE(is_blank(kFill, "#define K 1\n" + kEmpty));
  CHECK_FALSE(is_blank(kFill, "__global__ void fill(int* out, int n) {\n"));
  CHECK_FALSE(is_blank(kFill, ""));
}
