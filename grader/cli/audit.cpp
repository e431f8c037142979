#include <fmt/core.h>
#include <unistd.h>

#include <cstdio>

#include "audit/audit.hpp"
#include "cli/grading_options.hpp"
#include "cli/lab_report.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

namespace clinic::cli {
namespace {

Exit run_audit(const Parse& parse) {
  std::optional<std::string> lab_name;
  GradingOptions grading;
  audit::Seeds seeds;
  parse(
      {{"LAB", &lab_name, "Its id, its number or its name. By default, every lab"},
       grading.backend_option(),
       {"--seed", &seeds.first, "The first seed, which samples and mutants get", "N"},
       {"--seeds", &seeds.count,
        fmt::format("How many seeds the solution and the starter get. By default, {}", seeds.count),
        "N"}});

  if (seeds.count == 0) throw support::UserError("--seeds must be at least 1.");
  const lab::Workbook workbook = lab::Workbook::current();
  if (!lab_name) lab::require_every_lab();
  const std::vector labs = lab_name ? std::vector{&lab::find_lab(*lab_name)} : workbook.labs();
  grade::Grader grader(workbook, {grading.backend()});
  const std::vector<std::string> gpus = grader.gpu_names();

  Exit exit = Exit::pass;
  int sound = 0;
  for (const lab::Lab* lab : labs) {
    const audit::Audit done = audit::audit(*lab, workbook, grader, seeds);
    fmt::print("{}\n", audit::to_text(done, report::Style::for_stream(STDOUT_FILENO)));
    std::fflush(stdout);
    if (done.verdict() == grade::Verdict::pass) {
      ++sound;
    } else if (exit != Exit::fail) {
      exit = exit_for(done.verdict());
    }
  }
  fmt::print("{} of {} sound, on the {}simulator.\n", sound, support::counted(labs.size(), "lab"),
             gpus.empty() ? "" : gpus.front() + " and the ");
  return exit;
}

const Registration kAuditCommand("audit", Registration::Group::authors,
                                 "Check that a lab tells right answers from wrong ones", run_audit);

}  // namespace
}  // namespace clinic::cli
