#include "course/slurm.hpp"

#include <fmt/core.h>

#include "support/error.hpp"
#include "support/files.hpp"
#include "support/process.hpp"
#include "support/text.hpp"

namespace clinic::course {
namespace fs = std::filesystem;
namespace {

using support::Words;

std::string quoted(const Words& words) {
  std::string line;
  for (const std::string& word : words)
    line += (line.empty() ? "" : " ") + support::shell_quote(word);
  return line;
}

// A requeued job starts from the top, finds what it had stored, and adds to its log.
fs::path write_script(const fs::path& folder, const std::string& name, const Words& directives,
                      const std::string& command) {
  std::string script = fmt::format(
      "#!/bin/sh\n#SBATCH --job-name=clinic-{}\n#SBATCH --requeue\n#SBATCH --open-mode=append\n",
      name);
  for (const std::string& directive : directives) script += "#SBATCH " + directive + '\n';
  script += fmt::format("cd {} || exit 2\nexec {}\n",
                        support::shell_quote(fs::current_path().string()), command);
  fs::path path = folder / (name + ".sh");
  support::write_file(path, script);
  return path;
}

// Gives the job's id. sbatch's own complaints go straight to standard error.
std::string sbatch(const fs::path& script, Words options) {
  options.insert(options.begin(),
                 {"sbatch", "--parsable", "--chdir=" + script.parent_path().string()});
  options.push_back(script);
  support::Finished reply;
  try {
    reply = support::run({options}, support::Errors::shown);
  } catch (const std::system_error& error) {
    if (error.code() != std::errc::no_such_file_or_directory) {
      throw support::UserError(fmt::format("cannot start {}. Try again.", error.what()));
    }
    throw support::UserError("there is no sbatch here. Run this on the cluster's login node.");
  }
  // "id" or "id;cluster", after anything that the site prints.
  const std::string_view id =
      support::split(support::split(support::trim(reply.out), '\n').back(), ';').front();
  if (reply.status != 0 || !support::is_digits(id)) {
    throw support::UserError(fmt::format(
        "sbatch refused {}. Give what the site asks for, as in --sbatch=--partition=gpu.",
        support::display_path(script)));
  }
  return std::string(id);
}

}  // namespace

SlurmJobs submit(const fs::path& results, const SlurmPlan& plan) {
  const fs::path folder = fs::absolute(results / "slurm");
  Words array{fmt::format("--array=0-{}", plan.shards - 1), "--output=shard-%a.log"};
  if (plan.cores) array.push_back(fmt::format("--cpus-per-task={}", *plan.cores));
  if (plan.needs_gpu) array.emplace_back("--gres=gpu:1");
  // The count is written out, since Slurm's own is of the tasks submitted, which may be fewer.
  const fs::path shard = write_script(
      folder, "shard", array,
      fmt::format("{} --shard \"$SLURM_ARRAY_TASK_ID/{}\"", quoted(plan.command), plan.shards));
  const fs::path merge =
      write_script(folder, "merge", {"--output=merge.log"}, quoted(plan.command) + " --merge");

  SlurmJobs jobs{.array = sbatch(shard, plan.sbatch_options)};
  // After any end, so that a shard that fails leaves its files not graded, and the rest graded.
  Words options = plan.sbatch_options;
  options.push_back("--dependency=afterany:" + jobs.array);
  try {
    jobs.merge = sbatch(merge, options);
  } catch (const support::UserError& error) {
    throw support::UserError(fmt::format(
        "{} The shards are queued as job {}; when they end, use --merge in place of --slurm.",
        error.what(), jobs.array));
  }
  return jobs;
}

}  // namespace clinic::course
