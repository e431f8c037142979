#include "compile/compiler.hpp"

#include <doctest/doctest.h>

#include "compile/fixture.hpp"
#include "support/parallel.hpp"
#include "support/text.hpp"

using namespace clinic::compile;
using namespace clinic::compile::fixture;
using clinic::support::contains;

namespace {

// From the ELF header's flags, where it moved with version 8 of the ABI.
int arch_of(const Build& cubin) { return cubin.cubin.at(cubin.cubin.at(8) >= 8 ? 49 : 48); }

}  // namespace

TEST_CASE("a kernel builds in both forms") {
  const Build ptx = build(kernel("*out = *in;"), Form::debug_ptx, 90);
  CHECK(ptx.kernel_name == "_Z4fillPKiPi");
  CHECK(contains(ptx.ptx, ".target sm_80, debug"));
  CHECK(contains(ptx.ptx, "\"/kernel.cu\""));
  const Build cubin = build(kernel("*out = *in;"), Form::optimised_cubin, 90);
  CHECK(cubin.kernel_name == ptx.kernel_name);
  CHECK(cubin.cubin.starts_with("\177ELF"));
  CHECK(arch_of(cubin) == 90);
}

TEST_CASE("no macro tells a kernel which device it is built for") {
  const std::string source = kernel("", R"(
#if defined(__CUDACC_DEBUG__) || defined(__OPTIMIZE__) != SEEN || defined(NDEBUG)
#error debugging shows
#endif
#if defined(__CUDA_ARCH__) && (__CUDA_ARCH__ != 800 || __CUDA_ARCH_LIST__ != 800)
#error the GPU shows
#endif)");
  for (const Form form : {Form::debug_ptx, Form::optimised_cubin}) {
    for (const int arch : {75, 90}) {
      CHECK_TOLD(build("#define SEEN 0" + source, form, arch), "built");
      CHECK_TOLD(build("#define SEEN 0" + source + kMain, form, arch), "built");
    }
  }
}

TEST_CASE("the optimised build has the assembler's figures") {
  const std::string source = kernel(R"(__shared__ volatile int s[100]; volatile int own[10];
    s[*in] = own[*in] = 1; *out = s[in[1]] + own[in[2]];)",
                                    "__global__ void other() {}");
  for (const std::string& text : {source, source + kMain}) {
    const Resources resources = build(text, Form::optimised_cubin).resources;
    CHECK(resources.registers >= 8);
    CHECK(resources.registers <= 32);
    CHECK(resources.static_shared == 400);
    CHECK(resources.local_bytes == 40);
  }
}

TEST_CASE("an architecture that the toolkit lacks is no fault of the source") {
  CHECK(contains(told(build(kernel(""), Form::optimised_cubin, 35)), "Install an older CUDA"));
  CHECK(contains(told(build(kernel(""), Form::optimised_cubin, 990)), "Install a newer CUDA"));
}

TEST_CASE("a left-over main() is passed over, with a note") {
  const std::string source =
      kernel("*out = std::max(*in, 1);", "#include <iostream>\n#include <vector>") +
      "int main() { std::vector<int> v(3); std::cout << v[0]; fill<<<1, 1>>>(0, 0); }\n";
  const Build ptx = build(source);
  CHECK_TOLD(ptx, "built");
  CHECK(ptx.notes.at(0).starts_with("line 6: host code such as main() is not run"));
  CHECK(contains(ptx.ptx, "\"/kernel.cu\""));
  CHECK(arch_of(build(source, Form::optimised_cubin, 90)) == 90);
  CHECK_TOLD(build(kernel("*out = missing;") + kMain), "3: identifier \"missing\" is undefined");
}

TEST_CASE("builds at once, and after each other, leave no trace in one another") {
  const auto numbered = [](std::size_t i) {
    return kernel("*out = VALUE;",
                  "#ifndef VALUE\n#define VALUE 7770" + std::to_string(i) + "\n#endif");
  };
  std::vector<Build> builds(16);
  clinic::support::parallel_for(16, 3, [&](std::size_t i) { builds[i] = build(numbered(i)); });
  for (std::size_t i = 0; i < 16; ++i) {
    CHECK(contains(builds[i].ptx, " 7770" + std::to_string(i) + ";"));
  }
  // The first jobs of a server and those after its warm-up.
  CHECK(Compiler().build({"other.cu", numbered(15)}, kFill, Form::debug_ptx).ptx == builds[15].ptx);
}
