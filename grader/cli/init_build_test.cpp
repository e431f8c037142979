// Builds the grader from the source in a student's workbook. That takes a minute, so it has a test
// program of its own.
#include <doctest/doctest.h>

#include "testing/scratch_workbook.hpp"

using namespace clinic::testing;

TEST_CASE("away from the program that made it, a workbook builds a grader of its chosen labs") {
  const ScratchWorkbook here(2);
  // With CCACHE_BASEDIR, a compiler cache knows these files from an earlier run in another folder.
  const Ran built = here.run(
      "build/clinic init away --labs 2 --no-solutions && cd away && rm .clinic && "
      "export CCACHE_BASEDIR=$PWD && meson setup build -Doptimization=0 && ninja -C build -j2");
  INFO(built.out, built.err);
  REQUIRE(built.status == 0);

  const Ran starter = here.run("cd away && meson test -C build");
  CHECK(starter.status == 1);
  CHECK(has(starter.out, "0 of 1 lab passed"));
  CHECK(has(starter.out, "labs/" + here.lab(1) + "/kernel.cu:"));
  CHECK(here.run("cd away && build/clinic grade 2 ../solutions/02*/kernel.cu").status == 0);
  CHECK(here.run("cd away && build/clinic grade 1 ../solutions/01*/kernel.cu").status == 2);
}
