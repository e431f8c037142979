#include <doctest/doctest.h>

#include "compile/fixture.hpp"
#include "support/text.hpp"

using namespace clinic::compile;
using namespace clinic::compile::fixture;
using clinic::support::contains;

TEST_CASE("any spelling of the right kernel is found") {
  for (const char* source : {
           "extern \"C\" __global__ void fill(const int* in, int* out) {}",
           "__global__ void fill(int* __restrict__ a, volatile int* const b) {}",
           "__global__ void __launch_bounds__(1024) fill(const int in[], int32_t out[]) {}",
           "typedef int T;\n#define NAME fill\nstatic __global__ void NAME(const T*, T*) {}",
           "namespace { __global__ void fill(const int* in, int* out) {} }",
           "namespace lab { __global__ void fill(const int* in, int* out) {} }\nusing lab::fill;",
           "__global__ void fill2(int) {}\n__global__ void fill(const int* in, int* out) {}",
       }) {
    CAPTURE(std::string(source));
    for (const Form form : {Form::debug_ptx, Form::optimised_cubin}) {
      const Build built = build(source, form);
      CHECK_TOLD(built, "built");
      CHECK(contains(built.kernel_name, "fill"));
      CHECK(!contains(built.kernel_name, "fill2"));
    }
  }
}

TEST_CASE("other parameters are shown beside those wanted") {
  const std::string source = "// mine\n__global__ void fill(const float* in,\n    int* out) {}\n";
  for (const std::string& file : {source, source + "int main() {}"}) {
    CHECK_TOLD(build(file),
               "2: fill has other parameters than the lab's: "
               "wanted  __global__ void fill(const int* in, int* out)\n"
               "found   __global__ void fill(const float* in, int* out)\n");
  }
}

TEST_CASE("each way to miss the kernel is named") {
  const std::string head = "void fill(const int* in, int* out)";
  CHECK_TOLD(build("__global__ void fil(const int* in, int* out) {}"),
             "1: no kernel is named fill");
  CHECK_TOLD(build("// nothing yet"), "no kernel is named fill");
  CHECK_TOLD(build("#if 0\n__global__ " + head + " {}\n#endif"), "2: no kernel is named fill");
  CHECK_TOLD(build("__device__ " + head + " {}"), "1: fill is not a __global__ function");
  CHECK_TOLD(build(head + " {}"), "1: fill is not a __global__ function");
  CHECK_TOLD(build("__global__ " + head + ";"), "1: fill is declared but never defined");
  CHECK_TOLD(build("template <int N> __global__ " + head + " {}"), "1: fill is a template");
  CHECK_TOLD(build("namespace lab { __global__ " + head + " {} }"),
             "1: fill is inside namespace lab");
  CHECK_TOLD(build("__global__ " + head + " {}\n__global__ void fill(int) {}"),
             "1: fill names more than one function");
}

TEST_CASE("a file's macros cannot switch the check off") {
  for (const char* macro : {"#define static_assert(...)", "#define decltype(x) void(int*, int*)",
                            "#define template //", "#define __clinic_check bare"}) {
    CAPTURE(std::string(macro));
    CHECK(build(std::string("__global__ void fill(float in) {}\n") + macro).status ==
          Build::Status::rejected);
  }
}
