#include "compile/nvcc.hpp"

#include <fmt/core.h>
#include <sys/resource.h>

#include <array>
#include <fstream>

#include "support/channel.hpp"
#include "support/files.hpp"
#include "support/process.hpp"
#include "support/text.hpp"

namespace clinic::compile {
namespace {

using Ending = Outcome::Ending;
using support::checked;
using support::contains;

// nvcc gives the same status for an error in the source as for a step of its own that was killed.
Ending failure_in(std::string_view log, const Limits& limits) {
  rusage used{};
  ::getrusage(RUSAGE_CHILDREN, &used);
  if (used.ru_utime.tv_sec + used.ru_stime.tv_sec + 1 >= limits.cpu_time.count() &&
      (contains(log, "signal") || contains(log, "CPU time limit"))) {
    return Ending::out_of_cpu_time;
  }
  if (contains(log, "File size limit exceeded")) return Ending::too_much_output;
  if (contains(log, "died due to signal") || contains(log, "signal terminated program")) {
    return Ending::crashed;
  }
  return Ending::failed;
}

// Adds what nvcc prints to `log`. That goes through a socket, the one kind of file that an
// `#include "/dev/stdout"` cannot open.
Ending run(const Toolkit& toolkit, const Job& job, std::vector<std::string> words,
           std::string& log) {
  words.insert(words.begin(), {toolkit.nvcc.string(), "-Wno-deprecated-gpu-targets",
                               "-allow-unsupported-compiler"});
  if (!toolkit.host_compiler.empty()) words.push_back("-ccbin=" + toolkit.host_compiler.string());

  auto [ours, theirs] = support::Channel::make_pair();
  support::Process nvcc(
      {.words = std::move(words),
       .environment = {"PATH=/usr/bin:/bin", "LC_ALL=C", "TMPDIR=" + job.folder},
       .inherits_environment = false,
       .redirections = {{STDOUT_FILENO, theirs.fd()}, {STDERR_FILENO, theirs.fd()}}});
  theirs = {};

  std::array<char, 1 << 14> chunk{};
  while (const ssize_t got = checked(::read(ours.fd(), chunk.data(), chunk.size()), "read")) {
    log.append(chunk.data(), got);
    if (log.size() > job.limits.output) return Ending::too_much_output;
  }
  return nvcc.wait() == 0 ? Ending::built : failure_in(log, job.limits);
}

void write(const std::string& name, const std::string& text) {
  std::ofstream file(name, std::ios::binary);
  if (!(file << text << std::flush)) throw std::system_error(errno, std::generic_category(), name);
}

}  // namespace

Outcome compile_with_nvcc(const Toolkit& toolkit, const Job& job) {
  const std::string main(kMainFile);
  write(main, job.main);
  for (const File& header : job.headers) write(header.name, header.text);

  // Relaxed, because std::min and std::numeric_limits work in device code under NVRTC too.
  std::vector<std::string> to_ptx{"-ptx",
                                  main,
                                  "-o",
                                  "clinic.ptx",
                                  "-std=c++20",
                                  "--expt-relaxed-constexpr",
                                  fmt::format("-arch=compute_{}", virtual_arch(job))};
  to_ptx.emplace_back(job.form == Form::debug_ptx ? "-G" : "-lineinfo");
  Outcome outcome;
  outcome.ending = run(toolkit, job, to_ptx, outcome.log);
  if (outcome.ending == Ending::built) {
    // Without the folder, files are named as NVRTC names them, and alike from run to run.
    outcome.ptx = support::replaced(support::read_file("clinic.ptx"), job.folder, "");
  }
  if (outcome.ending == Ending::built && job.form == Form::optimised_cubin) {
    outcome.ending = run(toolkit, job,
                         {"-cubin", "-Xptxas=-v", "clinic.ptx", "-o", "clinic.cubin",
                          fmt::format("-arch=sm_{}", job.arch)},
                         outcome.log);
    if (outcome.ending == Ending::built) outcome.cubin = support::read_file("clinic.cubin");
  }
  outcome.log = support::replaced(outcome.log, job.folder + "/", "");
  return outcome;
}

}  // namespace clinic::compile
