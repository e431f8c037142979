#include <doctest/doctest.h>

#include "engine/conformance/agreement.hpp"
#include "engine/conformance/answers.hpp"
#include "engine/conformance/golden.hpp"
#include "support/files.hpp"
#include "testing/environment.hpp"

namespace clinic::engine::conformance {
namespace {

TEST_CASE("the simulator gives the answers kept from a GPU, in both builds") {
  compile::Form form = compile::Form::debug_ptx;
  SUBCASE("debug") {}
  SUBCASE("optimised") { form = compile::Form::optimised_cubin; }
  compile::Compiler compiler;
  for (const auto make : kSuites) {
    const Suite suite = make();
    const Golden golden =
        Golden::parse(support::read_file(testing::source_root() / golden_path(suite)));
    CHECK_MESSAGE(golden.size() == suite.probes.size(), suite.name);
    const std::vector<Answer> answers = ask_simulator(suite, compiler, form);
    for (std::size_t i = 0; i < answers.size(); ++i) {
      const std::string objection = golden.objection(suite.probes[i], answers[i]);
      CHECK_MESSAGE(objection.empty(), suite.probes[i].name, ": ", objection);
    }
  }
}

TEST_CASE("the simulator gives the answers of this machine's GPU" *
          doctest::skip(!testing::has_gpu())) {
  compile::Compiler compiler;
  Gpus gpus;
  if (const std::string problem = unfitness(compiler, gpus); !problem.empty()) {
    return testing::skip(problem);
  }
  for (const auto make : kSuites) {
    const Suite suite = make();
    const std::vector<Answer> real = ask_gpu(suite, compiler, gpus);
    const std::vector<Answer> simulated = ask_simulator(suite, compiler);
    for (std::size_t i = 0; i < real.size(); ++i) {
      const std::string objection = compare(suite.probes[i], simulated[i], real[i]).objection;
      CHECK_MESSAGE(objection.empty(), suite.probes[i].name, ": ", objection);
    }
  }
}

}  // namespace
}  // namespace clinic::engine::conformance
