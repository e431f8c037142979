#include "runtime/host_program.hpp"

#include <fmt/core.h>
#include <sys/socket.h>
#include <sys/wait.h>

#include <algorithm>
#include <cstring>

#include "compile/job.hpp"
#include "ptx/parser.hpp"
#include "runtime/profiling.hpp"
#include "runtime/server.hpp"
#include "support/channel.hpp"
#include "support/files.hpp"
#include "support/process.hpp"
#include "support/text.hpp"

namespace clinic::runtime {
namespace {

using check::Fault;
using check::Finding;
using check::Kind;

// A right answer takes a few milliseconds.
constexpr std::chrono::seconds kProcessorTime{2};
constexpr std::size_t kOwnMemory = 128 << 20;
constexpr std::size_t kMostOutput = 1 << 20;
constexpr std::size_t kLargestRequest = 16 << 20;
constexpr std::chrono::seconds kPatience{30};

struct Ending {
  std::optional<int> status;  // none if we ended it
  bool is_out_of_time = false;
  bool is_silent = false;  // it neither computes nor speaks our language
  std::string printed;
};

bool is_asleep(pid_t process) {
  const std::string stat = support::read_file(fmt::format("/proc/{}/stat", process));
  return stat.substr(stat.rfind(')')).starts_with(") S");
}

Ending serve_confined(const support::Sandboxed& executable, Server& server, FindingLog& log) {
  auto [ours, theirs] = support::Channel::make_pair();
  const timeval patience{kPatience.count(), 0};
  ::setsockopt(ours.fd(), SOL_SOCKET, SO_SNDTIMEO, &patience, sizeof patience);
  const support::Descriptor nothing = support::empty_input();
  support::Capture printed;
  support::Process program(
      {.words = {"host code"},
       .environment = {fmt::format("{}=3 4 {}", wire::kVariable, server.arena().size())},
       .inherits_environment = false,
       .redirections = {{0, nothing.get()},
                        {1, printed.fd()},
                        {2, printed.fd()},
                        {3, theirs.fd()},
                        {4, server.arena().fd()}},
       .sandboxed = &executable});
  theirs = {};

  Ending ending;
  while (true) {
    const support::Received request = ours.receive(kPatience, kLargestRequest);
    const std::string reply = request ? server.answer(request.bytes) : "";
    if (server.stopped() || server.crash()) {
      ending.printed = server.take_printed();
      break;
    }
    if (request && ours.send(reply)) continue;
    const bool is_gone =
        request ? errno != EAGAIN : request.status == support::Received::Status::closed;
    if (is_gone) {
      ours = {};  // It can wait for nothing else, so its limits will end it.
      ending.status = program.wait();
      ending.is_out_of_time = program.time_used() >= kProcessorTime;
    } else if (request.status == support::Received::Status::too_large || is_asleep(program.id())) {
      ending.is_silent = true;
    } else {
      log.cannot_judge("The host code did not get its turn on this machine, which may be busy.");
    }
    break;
  }
  ending.printed.insert(0, printed.take(engine::kPrintLimit + 1));
  return ending;
}

Finding finding_for(int signal) {
  if (signal == SIGXCPU) {
    return {Kind::timeout, Fault::host_loop, {std::to_string(kProcessorTime.count())}};
  }
  if (signal == SIGXFSZ)
    return {Kind::timeout, Fault::host_flood, {std::to_string(kMostOutput >> 20)}};
  if (signal == SIGABRT)
    return {Kind::wrong_result, Fault::host_aborts, {std::to_string(kOwnMemory >> 20)}};
  return {Kind::wrong_result, Fault::crash, {::strsignal(signal)}};
}

// Why the function did not return, where nothing that the server found says so.
std::optional<Finding> failure_of(const Ending& ending, const Server& server, Sites& sites,
                                  FindingLog& log) {
  if (const auto& crash = server.crash()) {
    if (crash->is_explained) return std::nullopt;
    Finding finding = finding_for(crash->signal);
    finding.sites = {sites.find(crash->trace)};
    if (crash->signal != SIGABRT) log.add(finding);
    return finding;
  }
  if (ending.is_silent) return Finding{Kind::timeout, Fault::host_is_silent};
  if (!ending.status) return std::nullopt;
  if (ending.is_out_of_time) return finding_for(SIGXCPU);
  if (WIFEXITED(*ending.status)) {
    return Finding{
        Kind::wrong_result, Fault::host_exits, {std::to_string(WEXITSTATUS(*ending.status))}};
  }
  if (WTERMSIG(*ending.status) != SIGKILL) return finding_for(WTERMSIG(*ending.status));
  log.cannot_judge("The host code was ended from outside. The machine may be short of memory.");
  return std::nullopt;
}

bool only_moves_garbage(const Finding& finding) {
  if (finding.fault == Fault::copy_of_unwritten) return true;
  return finding.kind == Kind::uninitialized && !finding.uses.empty() &&
         std::ranges::all_of(finding.uses, [](const check::Use& use) {
           return use.as == check::Use::As::output || use.as == check::Use::As::copy;
         });
}

}  // namespace

HostProgram::HostProgram(const compile::Build& debug, const compile::Build& optimised,
                         compile::HostCode pointers)
    : pointers_(pointers),
      executable_(debug.executable.bytes,
                  {kProcessorTime, kOwnMemory + wire::kCaseBytes + kLabArenaBytes, kMostOutput}),
      lines_(debug.executable.lines),
      code_(std::make_shared<DeviceCode>(
          std::make_shared<ptx::Module>(ptx::parse(debug.ptx)), sim::kGlobalSlots,
          std::make_shared<ptx::Module>(ptx::parse(optimised.ptx)), optimised.assembler_log)) {}

engine::Outcome HostProgram::run(const engine::Launch& given, const Options& options) const {
  std::uint64_t variable_bytes = 0;
  for (const ptx::Variable& variable : code_->ptx->variables) variable_bytes += variable.size;
  if (variable_bytes > kLabCapacity) {
    return {.problem =
                fmt::format("The simulator cannot hold more than {} MB of __device__ variables.",
                            kLabCapacity >> 20)};
  }
  Settings settings{.schedule = options.schedule};
  std::optional<Profiling> profiling;
  if (options.sampling) settings.profiling = &profiling.emplace(*options.sampling, true);
  const Built nothing;
  LabCase one{given, pointers_, code_, options.count, options.records, options.is_needless};
  one.before_launch = options.before_launch;
  one.keeps_history = options.history != nullptr;
  one.profiling = settings.profiling;
  FindingLog log(FindingLog::Waivers::ignored);
  Sites sites(lines_);
  Server server(settings, nothing, sites, log, &one);
  const Ending ending = serve_confined(executable_, server, log);
  if (options.history != nullptr) *options.history = server.lab().history();

  engine::Outcome outcome = std::move(server.lab().outcome());
  if (profiling) outcome.profile = std::make_shared<cost::Profile>(profiling->profile());
  if (profiling && outcome.profile->is_sampled()) {
    // Whatever went wrong afterwards may come of the blocks that were left out.
    outcome.status = engine::Outcome::Status::finished;
    return outcome;
  }
  const bool has_returned = outcome.status == engine::Outcome::Status::finished;
  const bool is_right = has_returned && options.is_right(outcome.buffers);
  std::optional<Finding> failure = failure_of(ending, server, sites, log);
  if (is_right) {
    failure = server.lab().shortcut();
    log.copied_back();
  }
  if (has_returned) server.program_ended();
  outcome.notes = log.take_origins();
  report::ProgramResult result = log.close(failure, has_returned && !is_right);

  for (report::ProgramFinding& found : result.findings) {
    if (is_right && only_moves_garbage(found.finding)) continue;
    if (found.finding.fault == Fault::copy_of_unwritten)
      found.finding.fault = Fault::unwritten_output;
    // A GPU repeats the work in one stream, and so can show only what goes wrong within a kernel.
    if (found.finding.kind != Kind::race || !found.finding.launch) {
      outcome.gpu_fault = std::max(outcome.gpu_fault, check::GpuFault::possible);
    }
    outcome.findings.push_back(std::move(found.finding));
  }
  if (outcome.findings.empty() && failure) outcome.findings = {*failure};
  if (!outcome.replay) outcome.gpu_fault = std::max(outcome.gpu_fault, check::GpuFault::possible);
  for (const std::string& note : result.notes) {
    outcome.remarks.push_back(
        support::replaced(note, fmt::format("{}:", compile::kStudentFileInPtx), "line "));
  }
  outcome.printed = ending.printed.substr(0, engine::kPrintLimit + 1);
  outcome.problem = result.problem;
  if (!has_returned && outcome.findings.empty() && outcome.problem.empty()) {
    outcome.problem = "The host code stopped, and nothing says why.";
  }
  if (!outcome.problem.empty()) outcome.status = engine::Outcome::Status::unjudged;
  return outcome;
}

}  // namespace clinic::runtime
