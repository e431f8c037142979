#include "runtime/checkup.hpp"

#include <fmt/core.h>
#include <sys/wait.h>

#include <cstring>

#include "runtime/interruption.hpp"
#include "runtime/lacking.hpp"
#include "runtime/server.hpp"
#include "support/channel.hpp"
#include "support/files.hpp"
#include "support/process.hpp"

namespace clinic::runtime {
namespace {

using check::Finding;
using check::Kind;

// Returns the program's status.
int serve(const Settings& settings, const std::filesystem::path& executable, Server& server) {
  auto [ours, theirs] = support::Channel::make_pair();
  const Arena& arena = server.arena();
  support::CommandLine command{
      .words = {executable},
      .environment = {fmt::format("{}={} {} {}", wire::kVariable, theirs.fd(), arena.fd(),
                                  arena.size())},
      .redirections = {{theirs.fd(), theirs.fd()}, {arena.fd(), arena.fd()}}};
  if (settings.output_to_stderr) command.redirections.push_back({STDOUT_FILENO, STDERR_FILENO});
  command.words.insert(command.words.end(), settings.arguments.begin(), settings.arguments.end());
  support::Process program(command);
  const Interruption interruption(program.id());
  theirs = {};
  while (const support::Received request = ours.receive()) ours.send(server.answer(request.bytes));
  ours = {};
  return program.wait();
}

// Others come from outside the program: a closed pipe, or the system when memory runs out.
bool is_crash(int signal) {
  return signal == SIGSEGV || signal == SIGBUS || signal == SIGFPE || signal == SIGILL ||
         signal == SIGABRT;
}

std::optional<Finding> judge_ending(int status, const Server& server, Sites& sites,
                                    FindingLog& log) {
  if (status == 0) return std::nullopt;
  if (WIFEXITED(status)) {
    return Finding{
        Kind::wrong_result, check::Fault::bad_exit_status, {std::to_string(WEXITSTATUS(status))}};
  }
  const int signal = WTERMSIG(status);
  if (!is_crash(signal)) {
    log.cannot_judge(fmt::format("The program was ended early: {}.", ::strsignal(signal)));
    return std::nullopt;
  }
  Finding crash{Kind::wrong_result, check::Fault::crash, {::strsignal(signal)}};
  if (!server.crash() || server.crash()->is_explained) return crash;
  crash.sites = {sites.find(server.crash()->trace)};
  // A program aborts on purpose, and often because of what has been found already.
  if (signal != SIGABRT) log.add(crash);
  return crash;
}

}  // namespace

report::ProgramResult check_program(const Settings& settings) {
  const support::TemporaryFolder folder;
  const auto start = std::chrono::steady_clock::now();
  const Built built = build(settings, compile::find_toolkit(), folder.path());
  Settings rest = settings;
  if (auto& time = rest.sample_time)
    *time -= std::min<Seconds>(std::chrono::steady_clock::now() - start, *time * 2 / 3);
  return check_executable(rest, built);
}

report::ProgramResult check_executable(const Settings& settings, const Built& built) {
  if (!built.errors.empty()) {
    report::ProgramResult result;
    for (const Finding& error : built.errors) {
      // The program may well be right, for a GPU.
      if (const std::string feature = feature_of_error(error.details.at(0)); !feature.empty()) {
        return {.problem = fmt::format("The simulator does not support {}, as at {}:{}.", feature,
                                       error.file(), error.line().value_or(1))};
      }
      result.findings.push_back({error});
    }
    return result;
  }
  FindingLog log(FindingLog::Waivers::heeded,
                 settings.profiling == nullptr ? settings.progress : nullptr);
  Sites sites(built.executable, compile::find_toolkit());
  Server server(settings, built, sites, log);
  const int status = serve(settings, built.executable, server);
  if (Interruption::happened()) log.cannot_judge("The check was interrupted.");
  if (Interruption::happened() || server.stopped()) return log.close(std::nullopt);

  server.program_ended();
  report::ProgramResult result = log.close(judge_ending(status, server, sites, log));
  if (WIFEXITED(status)) result.exit_status = WEXITSTATUS(status);
  if (WIFSIGNALED(status)) result.signal = WTERMSIG(status);
  return result;
}

}  // namespace clinic::runtime
