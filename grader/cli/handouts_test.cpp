// The handouts, and what an editor makes of a kernel.
#include <doctest/doctest.h>
#include <fmt/core.h>

#include "support/text.hpp"
#include "testing/environment.hpp"
#include "testing/scratch_workbook.hpp"

using namespace clinic;
using namespace clinic::testing;
namespace fs = std::filesystem;

namespace {

bool installed(const std::string& program) {
  return run_shell("command -v " + program).status == 0;
}

// A report of a budget counts instructions, and those differ between releases.
bool has_the_handouts_compiler() {
  return has(run_shell("build/clinic doctor", ScratchWorkbook().root()).out, "13.0");
}

void copy_in(const ScratchWorkbook& workbook, const fs::path& path) {
  fs::create_directories((workbook.root() / path).parent_path());
  fs::copy(source_root() / path, workbook.root() / path, fs::copy_options::recursive);
}

}  // namespace

TEST_CASE("no listing, report or figure has drifted" *
          doctest::skip(!has_the_handouts_compiler())) {
  const Ran ran = run_shell(
      "tools/handouts --check --clinic " + support::shell_quote((build_root() / "clinic").string()),
      source_root());
  CHECK_MESSAGE(ran.status == 0, ran.out, ran.err);
}

TEST_CASE("drift, a false verdict and a dead link are each named") {
  const ScratchWorkbook workbook;
  copy_in(workbook, "tools/handouts");
  const std::string starter = "labs/" + workbook.lab() + "/starter.cu";
  const auto write_page = [&](const std::string& marker, const std::string& inside = "") {
    workbook.write("handouts/trial.md", fmt::format("<!-- {} --lab {} -->\n{}<!-- end -->\n",
                                                    marker, workbook.lab(), inside));
  };
  const auto complaint = [&] {
    const Ran ran = workbook.run("tools/handouts --check trial");
    CHECK(ran.status == (ran.out.empty() ? 0 : 1));
    return ran.out;
  };

  write_page("listing");
  CHECK(workbook.run("tools/handouts trial").status == 0);
  CHECK(has(workbook.read("handouts/trial.md"), workbook.read(starter)));
  CHECK(complaint().empty());
  workbook.write(starter, "// New.\n" + workbook.read(starter));
  CHECK(has(complaint(), "\n+// New.\n"));

  write_page("attempt pass");
  CHECK(has(complaint(), "handouts/trial.md:1: the page expects pass"));
  write_page("attempt pass", "```diff\n-no such line\n```\n");
  CHECK(has(complaint(), "0 times"));
  workbook.write("handouts/trial.md", "`f[i](x)` and [a page](absent.md#top)\n");
  CHECK(complaint() == "handouts/trial.md:1: the link to absent.md leads nowhere\n");
}

TEST_CASE("clangd finds no fault in a starter, and finds a real one" *
          doctest::skip(!installed("clangd"))) {
  const ScratchWorkbook workbook;
  copy_in(workbook, ".clangd");
  copy_in(workbook, "labs/clangd.h");
  const std::string kernel = "labs/" + workbook.lab() + "/kernel.cu";
  const auto errors = [&] {
    return workbook.run("clangd --check-lines=1 --check=" + kernel + " 2>&1 | grep ^E").out;
  };
  workbook.write(kernel, workbook.read(kernel) + R"(
    __device__ float rest(float* x, uint32_t n) {
      extern __shared__ float4 tile[];
      __syncthreads();
      printf("%d", min(warpSize, INT_MAX));
      return atomicAdd(x, __shfl_down_sync(~0U, sqrtf(tile[n].x), 1));
    })");
  CHECK(errors() == "");
  workbook.write(kernel, "__global__ void k(int* x) { *x = threadIdx.w; }\n");
  CHECK(has(errors(), "no member named 'w'"));
}
