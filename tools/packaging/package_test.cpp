// The tarball of tools/package. tools/packaging/try-bare tries it on a system that has nothing
// else.
#include <doctest/doctest.h>
#include <gnu/libc-version.h>

#include <cstring>

#include "testing/environment.hpp"
#include "testing/scratch_workbook.hpp"

namespace clinic {
namespace {

using support::shell_quote;
using testing::has;
using testing::Ran;

// Unpacked once, as "été 1", beside the first lab of a checkout.
struct Package : testing::ScratchWorkbook {
  Package() {
    const std::string build = shell_quote(testing::build_root().string());
    packing = must(shell_quote((testing::source_root() / "tools/package").string()) +
                   " --no-rebuild " + build + " && tar -xf " + build +
                   "/kernel-clinic-" CLINIC_VERSION
                   "-linux-$(uname -m).tar.gz && "
                   "mv kernel-clinic-* 'été 1' && ln -s 'été 1/bin/clinic' clinic");
  }

  std::string must(const std::string& command) const {
    const Ran ran = run(command);
    REQUIRE_MESSAGE(ran.status == 0, command, ran.out, ran.err);
    return ran.out;
  }

  std::string packing;
};

const Package& package() {
  static const Package unpacked;
  return unpacked;
}

TEST_CASE("the package brings every library that a bare system lacks") {
  CHECK(package().must("ldd 'été 1/bin/clinic' | grep '=>' | grep -v 'été 1/' | cut -d. -f1 | "
                       "grep -vxE '.lib(c|m|dl|pthread|rt|gcc_s|stdc..)' | sort") == "");
}

TEST_CASE("a package from Debian 12 needs nothing newer than Ubuntu 22.04 has" *
          doctest::skip(std::strcmp(::gnu_get_libc_version(), "2.36") != 0 || __GNUC__ > 12)) {
  CHECK(has(package().packing, "it runs on Debian 12, Ubuntu 22.04 and newer"));
}

#ifdef __x86_64__
TEST_CASE("the package uses AVX2 only where the CPU has it, and grades alike without") {
  const std::string uses_avx = " | grep -cE '%ymm|\\<(vfmadd|shlx|popcnt) ' || true";
  CHECK(package().must("objdump -d 'été 1/bin/clinic'" + uses_avx) == "0\n");

  package().must(
      "cp -a 'été 1' old && printf '#!/bin/sh\\necho AVX2' > old/bin/clinic-avx2 && "
      "mkdir -p class/ada && cp labs/01*/samples/ignores-grid-z.cu class/ada/");
  const bool has_avx2 = package().run("grep -qw avx2 /proc/cpuinfo").status == 0;
  CHECK((package().must("old/bin/clinic --version") == "AVX2\n") == has_avx2);

  package().must("rm old/bin/clinic-avx2");
  const std::string grade = " grade 1 class/ada/*.cu --backend sim --json -";
  const std::string result = package().run("./clinic" + grade).out;
  CHECK(has(result, "\"fail\""));
  CHECK(package().run("old/bin/clinic" + grade).out == result);

  // The nodes of a cluster may differ, and must take each other's results.
  const std::string batch = " batch class --out results --backend sim --allow-unconfined";
  package().must("./clinic" + batch);
  CHECK(has(package().must("old/bin/clinic" + batch), "Nothing new to grade"));
}
#endif

TEST_CASE("the package looks for the toolkit where it runs") {
  package().must("mkdir -p cuda/bin cuda/lib64 && touch cuda/bin/nvcc cuda/lib64/libnvrtc.so");
  const Ran ran = package().run(
      "CLINIC_CUDA_HOME= CLINIC_TOOLCHAIN=/none PATH=$PWD/cuda/bin ./clinic doctor | tr -d ' \\n'");
  CHECK(has(ran.out, (package().root() / "cuda").string()));
}

TEST_CASE("a workbook and an autograder carry the program, and outlive the package") {
  package().must(
      "cp -a 'été 1' gone && gone/bin/clinic init made --labs 1 && rm -r gone && "
      "mv made moved && chmod -x moved/tools/program/bin/*");
  const std::string started = package().must("CXX=false bash moved/tools/start");
  CHECK(has(started, "labs/" + package().lab() + "/kernel.cu:"));
  CHECK_FALSE(has(started, "Building"));
  CHECK(has(package().run("meson test -C moved/build").out, "0 of 1 lab passed"));

  if (package().run("command -v unzip").status != 0) return;
  package().must(
      "cd moved && export XDG_CACHE_HOME=$PWD/.cache && build/clinic new-lab 77-mine && "
      "build/clinic gradescope ../a.zip && cd .. && mkdir -p job/submission job/results && "
      "cp moved/solutions/77*/kernel.cu job/submission/ && rm -r moved && cd job && "
      "unzip -q ../a.zip -d source && CXX=false source/setup.sh && source/run_autograder");
  CHECK(has(package().read("job/results/results.json"), "\"score\": 50.0"));
}

}  // namespace
}  // namespace clinic
