#include "runtime/program_profile.hpp"

#include "runtime/checkup.hpp"
#include "runtime/profiling.hpp"
#include "support/files.hpp"

namespace clinic::runtime {

ProgramProfile profile_program(Settings settings, engine::Gpus* gpus) {
  ProgramProfile result;
  Built built;
  std::string untimed;  // why a kernel has no measured time
  const auto time = [&](const std::string& symbol,
                        const engine::Launch& launch) -> std::optional<double> {
    for (const OptimisedFile& file : built.optimised) {
      if (file.cubin.find(symbol + '\0') == std::string::npos) continue;
      const auto [kernel, problem] = gpus->load(file.cubin, "");
      const engine::Outcome outcome =
          kernel ? kernel->run(launch, {.timed = true}) : engine::Outcome{.problem = problem};
      if (outcome.status != engine::Outcome::Status::finished) {
        untimed = "The GPU could not time " + ptx::plain_name(symbol) + ". " + outcome.problem;
        return std::nullopt;
      }
      result.gpu = kernel->gpu().name;
      return outcome.microseconds;
    }
    return std::nullopt;
  };
  const bool has_gpu = gpus != nullptr && !gpus->survey().gpus.empty();
  Profiling profiling({}, false, has_gpu ? Profiling::Timer(time) : Profiling::Timer());
  settings.profiling = &profiling;
  settings.check_races = false;
  settings.gpu_arch = has_gpu ? gpus->survey().gpus.front().arch : 0;

  const support::TemporaryFolder folder;
  built = build(settings, compile::find_toolkit(), folder.path());
  result.run = check_executable(settings, built);
  result.run.notes.clear();
  if (!untimed.empty()) result.run.notes.push_back(untimed);
  result.profile = profiling.profile();
  return result;
}

}  // namespace clinic::runtime
