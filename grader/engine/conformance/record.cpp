// Runs every probe on this machine's GPU, keeps the answers in a checkout's golden files, and
// prints how the simulator compares.
#include <fmt/format.h>

#include <exception>

#include "engine/conformance/agreement.hpp"
#include "engine/conformance/answers.hpp"
#include "engine/conformance/golden.hpp"
#include "support/error.hpp"
#include "support/files.hpp"
#include "support/role.hpp"
#include "support/text.hpp"

namespace clinic::engine::conformance {
namespace {

constexpr auto kRow = "{:<12} {:>7} {:>12} {:>12} {:>8}\n";

// Whether every probe agrees. One that the GPU cannot run is left out of the file.
bool record(const Suite& suite, const std::filesystem::path& checkout, compile::Compiler& compiler,
            Gpus& gpus) {
  const std::vector<Answer> real = ask_gpu(suite, compiler, gpus);
  const std::vector<Answer> simulated = ask_simulator(suite, compiler);
  Golden golden(
      fmt::format("{}, {}", gpus.survey().gpus.front().name, compiler.toolchain().version));
  Agreement total;
  bool agreed = true;
  for (std::size_t i = 0; i < suite.probes.size(); ++i) {
    const Probe& probe = suite.probes[i];
    if (real[i].problem.empty()) golden.keep(probe, real[i].words);
    const Agreement agreement = compare(probe, simulated[i], real[i]);
    total.results += agreement.results;
    total.identical += agreement.identical;
    total.wrong += agreement.wrong;
    if (agreement.objection.empty()) continue;
    agreed = false;
    fmt::print("  {}: {}\n", probe.name, agreement.objection);
  }
  support::write_file(checkout / golden_path(suite), golden.text());
  using support::with_commas;
  fmt::print(kRow, suite.name, suite.probes.size(), with_commas(total.results),
             with_commas(total.results - total.identical - total.wrong), with_commas(total.wrong));
  return agreed;
}

bool record_all(const std::filesystem::path& checkout) {
  compile::Compiler compiler;
  Gpus gpus;
  if (const std::string problem = unfitness(compiler, gpus); !problem.empty()) {
    throw support::UserError(problem);
  }
  fmt::print(kRow, "suite", "probes", "results", "within bound", "wrong");
  bool agreed = true;
  for (const auto make : kSuites) agreed = record(make(), checkout, compiler, gpus) && agreed;
  return agreed;
}

}  // namespace
}  // namespace clinic::engine::conformance

int main(int argc, char** argv) {
  clinic::support::Role::serve_if_asked(argc, argv);
  try {
    if (argc != 2 || !std::filesystem::is_directory(argv[1])) {
      throw clinic::support::UserError("run it as `ninja -C build record-conformance`.");
    }
    return clinic::engine::conformance::record_all(argv[1]) ? 0 : 1;
  } catch (const std::exception& error) {
    fmt::print(stderr, "record-conformance: {}\n", error.what());
    return 2;
  }
}
