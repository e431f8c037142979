#include <fmt/core.h>
#include <unistd.h>

#include "cli/check_progress.hpp"
#include "cli/lab_report.hpp"
#include "cli/output_file.hpp"
#include "cli/program_options.hpp"
#include "report/json/json.hpp"
#include "runtime/checkup.hpp"
#include "support/parallel.hpp"

namespace clinic::cli {
namespace {

// It leaves a little of the promised time for the program to end, and for the report.
constexpr std::chrono::seconds kSampleTime{17};

Exit run_check(const Parse& parse) {
  runtime::Settings settings{.threads = support::usable_cores()};
  ProgramOptions program;
  bool no_races = false;
  bool samples = false;
  JsonOutput json;
  std::vector<Option> options = program.options(settings);
  options.insert(
      options.begin(),
      {.names = "SOURCES",
       .value = &settings.sources,
       .help = "The program's .cu, .cpp and .c files. Its host code runs unconfined, so check "
               "only a program that you would run",
       .required = true});
  options.insert(
      options.end(),
      {{"--seed", &settings.schedule,
        "The order of blocks and warps: 0, the default, is by rank, 1 the reverse, and any other "
        "a shuffle",
        "N"},
       {"--sample", &samples,
        "Answer within 20 s, by checking only some blocks of what is too large"},
       {"--no-races", &no_races, "Leave out the search for races"},
       json.option()});
  parse(options);

  for (const std::string& source : settings.sources) json.refuse_to_replace(source);
  program.apply_to(settings);
  settings.check_races = !no_races;
  if (samples) settings.sample_time = kSampleTime;
  CheckProgress progress(settings.sources.front());
  settings.progress = &progress;
  settings.output_to_stderr = json.takes_standard_output();

  const report::ProgramResult result = runtime::check_program(settings);
  const report::Style style = report::Style::for_stream(STDERR_FILENO);
  fmt::print(
      stderr, "{}",
      report::to_text(result, settings.sources.front(), style, ::isatty(STDERR_FILENO) != 0));
  json.write(report::to_json(result));
  return exit_for(result.verdict());
}

const Registration kCheck("check", Registration::Group::students,
                          "Find the bugs in a CUDA program of your own, with no GPU", run_check);

}  // namespace
}  // namespace clinic::cli
