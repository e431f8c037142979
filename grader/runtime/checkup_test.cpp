#include <csignal>

#include "lab/lab.hpp"
#include "runtime/fixture_program.hpp"

namespace clinic::runtime {
namespace {

using check::Kind;
using grade::Verdict;
using testing::has;

const FixtureProgram& mistakes_program() {
  static const FixtureProgram program("mistakes.cu");
  return program;
}

report::ProgramResult run(const std::string& name) { return mistakes_program().run(name); }

TEST_CASE("each mistake is one finding, at its line" * doctest::skip(!has_nvcc())) {
  const std::vector<FixtureProgram::Mistake> mistakes{
      {"big-block", Kind::wrong_result, "blockDim.x is 2,048"},
      {"empty-grid", Kind::wrong_result, "gridDim.x is 0"},
      {"big-shared", Kind::wrong_result, "50,000 bytes of dynamic shared memory"},
      {"fatal-launch", Kind::wrong_result, "the launch of fill is invalid"},
      {"registers", Kind::wrong_result, "too many registers for a block of 1,024 threads"},
      {"misaligned-load", Kind::out_of_bounds, "8 bytes at once, 4 bytes into in"},
      {"misaligned-store", Kind::out_of_bounds, "writes 8 bytes at once"},
      {"misaligned-later", Kind::out_of_bounds, "8 bytes at once, 4 bytes into in"},
      {"garbage-rounds", Kind::uninitialized, "use of unwritten in[0]"},
      {"in-helper", Kind::out_of_bounds, " by the call on line"},
      {"host-pointer", Kind::out_of_bounds, "out is a host pointer"},
      {"null-pointer", Kind::out_of_bounds, "a null pointer for out"},
      {"moved-pointer", Kind::out_of_bounds, "out points at buffer1[4]"},
      {"managed-overrun", Kind::out_of_bounds, "out[8]"},
      {"shallow-copy", Kind::out_of_bounds, "does not copy what they point to"},
      {"backwards", Kind::out_of_bounds, "in the wrong direction"},
      {"address", Kind::out_of_bounds, "no device memory on either side"},
      {"long-copy", Kind::out_of_bounds, "36 bytes from byte 0"},
      {"long-set", Kind::out_of_bounds, "32 bytes from byte 4"},
      {"long-symbol", Kind::out_of_bounds, "runs outside table"},
      {"no-symbol", Kind::out_of_bounds, "is given no symbol"},
      {"narrow", Kind::out_of_bounds, "wider than their pitch"},
      {"free-host", Kind::out_of_bounds, "memory that is not its own"},
      {"host-reads", Kind::out_of_bounds, "which is device memory"},
      {"kernel-after-free", Kind::out_of_bounds, "out[0] after it was freed"},
      {"copy-after-free", Kind::out_of_bounds, "which were freed on line"},
      {"free-twice", Kind::out_of_bounds, "freed twice"},
      {"host-after-free", Kind::out_of_bounds, "after it was freed"},
      {"heap-overrun", Kind::out_of_bounds, "heap[2]"},
      {"heap-after-free", Kind::out_of_bounds, "heap[0] after it was freed"},
      {"heap-twice", Kind::wrong_result, "freed already"},
      {"full-heap", Kind::out_of_bounds, "cudaLimitMallocHeapSize"},
      {"deep-stack", Kind::out_of_bounds, "overflows the stack"},
      {"unwritten-member", Kind::uninitialized, "the first is out[0].value"},
      {"half-written", Kind::uninitialized, "the first is out[4]"},
      {"half-written", Kind::uninitialized, "harmless if the host never reads"},
      {"not-zeroed", Kind::uninitialized, "32 bytes from cudaMalloc on line"},
      {"not-zeroed-twice", Kind::uninitialized, "In a later launch the value decides a branch"},
      {"never-copied", Kind::uninitialized, "total[0]"},
      {"carried", Kind::uninitialized, "brings it to the host"},
      {"no-wait", Kind::race, "while fill may still be writing it"},
      {"hidden-race", Kind::race, "value[0]"},
      {"held-lock", Kind::timeout, "Nothing changes any more"},
      {"counted-lock", Kind::timeout, "does not end"},
      {"endless", Kind::timeout, "does not end"},
      {"assertion", Kind::wrong_result, "`n == 0` is false"},
      {"crash", Kind::wrong_result, "Segmentation fault"},
      {"found-before-crash", Kind::out_of_bounds, "out[8]"},
  };
  for (const FixtureProgram::Mistake& mistake : mistakes) {
    CHECK_MESSAGE(
        mistakes_program().expect(mistake).line() == mistakes_program().line_marked(mistake.name),
        mistake.name);
  }
}

TEST_CASE("what only looks like a mistake is clean" * doctest::skip(!has_nvcc())) {
  for (const std::string name :
       {"handled-launch", "unused-garbage", "padding", "waits", "other-half", "good-lock", "heap",
        "aligned", "occupancy", "shallow-stack", "raised-stack", "raised-heap", "reset-heap"}) {
    mistakes_program().expect_clean(name);
  }
  CHECK(has(run("handled-launch").notes.at(0), "blockDim.x is 2,048"));
  CHECK(has(run("unshown").notes.at(0), "never appears"));
}

TEST_CASE("a grid synchronises in a cooperative launch, and in no other" *
          doctest::skip(!has_nvcc())) {
  const FixtureProgram program("cooperative.cu");
  program.expect_clean("twice");
  program.expect_clean("by-attribute");
  program.expect({"one-sync", Kind::race, "race on values["});
  program.expect_clean("tile-twice");
  program.expect({"tile-once", Kind::race, "race on values["});
  CHECK(program.expect({"plain", Kind::wrong_result, "needs a cooperative launch"}).line() ==
        program.line_marked("plain"));
  CHECK(has(program.expect_clean("too-large").at(0), "too many blocks for a cooperative launch"));
}

TEST_CASE("a lab is offered only for its own lesson" * doctest::skip(!has_nvcc())) {
  static const lab::Registration bounds({.id = "90-bounds", .teaches = lab::Lesson::bounds});
  const auto offers = [](const char* name) { return run(name).findings.at(0).labs.size(); };
  CHECK(offers("managed-overrun") == 1);
  for (const char* name : {"misaligned-load", "kernel-after-free", "null-pointer", "deep-stack"}) {
    CHECK_MESSAGE(offers(name) == 0, name);
  }
}

TEST_CASE("what the assembler refuses is a compile error, at its line" *
          doctest::skip(!has_nvcc())) {
  const support::TemporaryFolder folder;
  const std::string file = folder.path() / "large.cu";
  support::write_file(file, R"(__global__ void k(int* out) {
    __shared__ volatile int s[16384]; s[*out] = 1; *out = s[1]; }
    int main() {})");
  const report::ProgramResult result = check_program({.sources = {file}});
  CHECK(report::title_of(result.findings.at(0).finding) == "too much shared memory");
  CHECK(result.findings.at(0).finding.line() == 2);
}

TEST_CASE("how the program ended is told" * doctest::skip(!has_nvcc())) {
  const report::ProgramResult failed = run("status");
  CHECK(failed.exit_status == 7);
  CHECK(has(report::title_of(failed.findings.at(0).finding), "status 7"));
  CHECK(run("found-before-crash").signal == SIGABRT);
  CHECK(run("assertion").exit_status == 0);  // it saw the error that it expects
}

TEST_CASE("what is not supported is named, and is no pass" * doctest::skip(!has_nvcc())) {
  for (const auto& [name, words] :
       {std::pair{"graph", "CUDA graphs. The program calls cudaGraphLaunch"},
        std::pair{"texture", "a texture fetch (tex1Dfetch())"},
        std::pair{"huge", "has room for"}}) {
    const report::ProgramResult result = run(name);
    INFO(result.problem);
    CHECK(result.verdict() == Verdict::not_graded);
    CHECK(has(result.problem, words));
  }
}

}  // namespace
}  // namespace clinic::runtime
