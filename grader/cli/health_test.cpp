#include "cli/health.hpp"

#include <doctest/doctest.h>

#include <algorithm>

#include "engine/gpu/mock_gpus.hpp"
#include "testing/shell.hpp"

using namespace clinic::cli;
using Level = Health::Level;

namespace {

Machine sound_machine() {
  return {.toolchain = {.version = "NVRTC 13.0",
                        .cuda_version = 13000,
                        .folder = "/opt/cuda",
                        .nvcc = "/opt/cuda/bin/nvcc",
                        .confined = true},
          .survey = {.gpus = {{"H100", 90}}, .driver_version = 13000}};
}

// "part: text" for the one part that is not well.
std::string complaint_of(const Machine& machine, Level level) {
  std::vector<Health> parts = health_of(machine);
  std::erase_if(parts, [](const Health& part) { return part.level == Level::ok; });
  REQUIRE(parts.size() == 1);
  CHECK(parts[0].level == level);
  return parts[0].part + ": " + parts[0].text;
}

}  // namespace

TEST_CASE("a sound machine gets no complaint") {
  CHECK(std::ranges::count(health_of(sound_machine()), Level::ok, &Health::level) == 6);
}

TEST_CASE("each fault is laid at its own part, and only the compiler's stops grading") {
  Machine machine = sound_machine();
  SUBCASE("a driver older than the toolkit") {
    machine.survey.driver_version = 12040;
    const std::string complaint = complaint_of(machine, Level::limited);
    CHECK(complaint.starts_with("driver: "));
    CHECK(complaint.find("12.4") != std::string::npos);
  }
  SUBCASE("no seccomp") {
    machine.sandbox_problem = "no filters";
    CHECK(complaint_of(machine, Level::limited).ends_with("cannot be graded: no filters"));
  }
  SUBCASE("no Landlock") {
    machine.toolchain.confined = false;
    CHECK(complaint_of(machine, Level::limited).starts_with("confinement: This Linux has no"));
  }
  SUBCASE("a compiler that loads but cannot build") {
    machine.build_problem = "no builtins";
    CHECK(complaint_of(machine, Level::broken).starts_with("compiler: NVRTC 13.0"));
  }
}

TEST_CASE("doctor opens a GPU, and says what grading will do without it") {
  using clinic::testing::has;
  const auto doctor = [](const char* switches) {
    const auto ran = clinic::testing::run_shell(std::string(switches) + " ./clinic doctor",
                                                clinic::testing::build_root());
    CHECK(ran.status == 0);
    return ran.out;
  };
  const clinic::engine::gpu::MockGpus mock("ab");
  CHECK(has(doctor(""), "Ready. Labs are graded on the GPU and the simulator."));
  std::string text = doctor("MOCK_FULL=0");
  CHECK(has(text, "GPU 0 is out of memory, so another does its work."));
  CHECK(has(text, "Ready. Labs are graded on the GPU and the simulator."));
  text = doctor("MOCK_GPUS=a MOCK_NEARLY_FULL=0");
  CHECK(has(text, "The GPU is out of memory. Run nvidia-smi"));
  CHECK(has(text, "labs are graded on the simulator alone"));
  CHECK_FALSE(has(text, "Ready"));
}

TEST_CASE("a lab that needs a newer GPU is graded on the simulator, with a note") {
  const clinic::engine::gpu::MockGpus mock("t");
  const std::string clinic = (clinic::testing::build_root() / "clinic").string();
  for (const char* lab : {"30 solutions/30*/kernel.cu", "31 solutions/31*/kernel.cu"}) {
    const auto ran = clinic::testing::run_shell("'" + clinic + "' grade " + lab + " --backend gpu",
                                                clinic::testing::source_root());
    CHECK(ran.status == 0);
    CHECK(clinic::testing::has(ran.out, "needs sm_80 or newer, and the Mock 0 is sm_75"));
  }
}
