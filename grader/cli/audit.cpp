#include <fmt/core.h>
#include <unistd.h>

#include <cstdio>

#include "audit/audit_text.hpp"
#include "cli/grading_options.hpp"
#include "cli/verdict.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

namespace clinic::cli {
namespace {

class Audit : public Command {
 public:
  std::vector<Option> options() override {
    return {{"LAB", &lab_name_, "Its id, its number or its name. By default, every lab"},
            grading_.backend_option(),
            {"--seed", &grading_.seed, "The first seed, which samples and mutants get", "N"},
            {"--seeds", &seed_count_,
             fmt::format("How many seeds the solution and the starter get. By default, {}",
                         audit::Seeds{}.count),
             "N"}};
  }

  Exit run() override {
    if (seed_count_ == 0U) throw support::UserError("--seeds must be at least 1.");
    audit::Seeds seeds;
    seeds = {grading_.seed.value_or(seeds.first), seed_count_.value_or(seeds.count)};
    const lab::Workbook workbook = lab::Workbook::current();
    const std::vector labs = lab_name_ ? std::vector{&lab::find_lab(*lab_name_)} : workbook.labs();
    grade::Grader grader(workbook, {grading_.backend()});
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

 private:
  std::optional<std::string> lab_name_;
  std::optional<std::uint64_t> seed_count_;
  GradingOptions grading_;
};

const Registration kAuditCommand("audit", Registration::Group::authors,
                                 "Check that a lab tells right answers from wrong ones",
                                 Registration::make<Audit>);

}  // namespace
}  // namespace clinic::cli
