#include "runtime/build.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "compile/machine_fault.hpp"
#include "cost/h100.hpp"
#include "runtime/build_log.hpp"
#include "runtime/standin_object.hpp"
#include "sim/target.hpp"
#include "support/error.hpp"
#include "support/files.hpp"
#include "support/parallel.hpp"
#include "support/process.hpp"
#include "support/text.hpp"

namespace clinic::runtime {
namespace {

namespace fs = std::filesystem;
using support::Finished;
using support::Words;

Finished run_nvcc(const compile::Toolkit& toolkit, const Words& words, const Words& more = {}) {
  Words command{toolkit.nvcc, "-Wno-deprecated-gpu-targets", "-allow-unsupported-compiler"};
  if (!toolkit.host_compiler.empty()) command.push_back("-ccbin=" + toolkit.host_compiler.string());
  command.insert(command.end(), words.begin(), words.end());
  command.insert(command.end(), more.begin(), more.end());
  return support::run({.words = command, .environment = {"LC_ALL=C"}});
}

class Builder {
 public:
  Builder(const Settings& settings, const compile::Toolkit& toolkit, fs::path folder)
      : settings_(settings), toolkit_(toolkit), folder_(std::move(folder)) {}

  Built run() {
    Built built{folder_ / "bin" / fs::path(settings_.sources.front()).stem()};
    compile_all(built);
    if (!built.errors.empty()) return built;
    fs::create_directory(built.executable.parent_path());
    Finished linked = link(built.executable);
    if (linked.status != 0 && add_stubs(linked.out)) linked = link(built.executable);
    if (linked.status != 0) built.errors = link_errors(linked.out);
    return built;
  }

 private:
  [[nodiscard]] Finished compile_users(const std::string& source, Words words) const {
    words.insert(words.end(), {source.starts_with('-') ? "./" + source : source, "--no-compress"});
    return run_nvcc(toolkit_, words, settings_.nvcc_options);
  }

  // Each source has two jobs, its debug build and its optimised one. The stand-in's comes last.
  void compile_all(Built& built) {
    const Words& sources = settings_.sources;
    for (std::size_t i = 0; i <= sources.size(); ++i)
      objects_.push_back(folder_ / fmt::format("{}.o", i));
    const auto gencode = [](std::string_view code, int arch = 0) {
      return fmt::format(fmt::runtime("-gencode=arch=compute_{0},code=" + std::string(code)),
                         sim::kTarget.arch, arch);
    };
    // A profile has the registers of the GPU that it estimates, and waits less for the host's
    // loops.
    const bool profiles = settings_.profiling != nullptr;
    const int arch = profiles ? cost::h100::kLimits.arch : sim::kTarget.arch;
    std::vector<Finished> runs(2 * sources.size());
    support::parallel_for(runs.size() + 1, support::usable_cores(), [&](std::size_t job) {
      const std::string& object = objects_[job / 2];
      if (job == runs.size()) return support::write_file(object, standin_object(toolkit_));
      const std::string& source = sources[job / 2];
      if (job % 2 == 0) {
        // -G keeps every access as it was written, and -g gives the host's calls their lines.
        // With DWARF 5, addr2line 2.40 names the wrong file for what CUDA 12.1 builds.
        runs[job] = compile_users(
            source, {"-c", "-o", object, "-G", "-g", "-Xcompiler=-gdwarf-4", gencode("compute_{0}"),
                     profiles ? "-Xcompiler=-O2" : "-Xcompiler=-O0"});
      } else if (source.ends_with(".cu")) {
        runs[job] = compile_users(source, {"-fatbin", "-o", object + ".fatbin", "-lineinfo",
                                           "-Xptxas=-v", gencode("[compute_{0},sm_{1}]", arch)});
        if (settings_.gpu_arch == 0) return;
        (void)compile_users(
            source, {"-cubin", "-o", object + ".cubin", gencode("sm_{1}", settings_.gpu_arch)});
      }
    });

    for (std::size_t job = 0; job < runs.size() && built.errors.empty(); ++job) {
      const auto& [status, log, unused] = runs[job];
      const std::string& source = sources[job / 2];
      const bool needs_newer_gpu = job % 2 == 1 && support::contains(log, ".target ");
      if (status != 0 && !needs_newer_gpu) {
        if (log.starts_with("nvcc fatal")) throw support::UserError(log);
        if (const std::string fault = compile::machine_fault_in(log); !fault.empty()) {
          throw support::UserError(fault);
        }
        built.errors = compile_errors(log, source, UsersFiles(toolkit_));
      } else if (job % 2 == 1 && source.ends_with(".cu")) {
        const auto made = [&](const char* ending) {
          const fs::path file = objects_[job / 2] + ending;
          return fs::exists(file) ? support::read_file(file) : "";
        };
        built.optimised.push_back({status == 0 ? made(".fatbin") : "", log, made(".cubin")});
      }
    }
  }

  // At a fixed address, so that a return address is what addr2line takes.
  [[nodiscard]] Finished link(const fs::path& executable) const {
    Words words = objects_;
    words.insert(words.end(), {"-o", executable, "--cudart=none", "--cudadevrt=none",
                               "--no-device-link", "-Xcompiler=-no-pie,-pthread"});
    return run_nvcc(toolkit_, words, settings_.nvcc_options);
  }

  bool add_stubs(const std::string& log) {
    std::string stubs;
    for (const std::string& symbol : undefined_symbols(log)) {
      if (!is_nvidias(symbol)) continue;
      stubs += fmt::format(
          "extern \"C\" void {}() {{ clinic::runtime::standin::lack(__func__); }}\n", symbol);
    }
    if (stubs.empty()) return false;
    support::write_file(folder_ / "lacking.cpp",
                        "namespace clinic::runtime::standin { void lack(const char*); }\n" + stubs);
    compile_ours(toolkit_, folder_ / "lacking.cpp", objects_.emplace_back(folder_ / "lacking.o"));
    return true;
  }

  const Settings& settings_;
  const compile::Toolkit& toolkit_;
  fs::path folder_;
  Words objects_;
};

void require_source(const fs::path& source) {
  const std::string start = support::read_file(source, 2);
  const fs::path ending = source.extension();
  if (ending != ".cu" && ending != ".cpp" && ending != ".cc" && ending != ".cxx" &&
      ending != ".c") {
    throw support::UserError(fmt::format(
        "'{}' is no source file: those end in .cu, .cpp or .c. Headers need no naming, and the "
        "program's own arguments go after --.",
        source.string()));
  }
  if (start == "\xff\xfe" || start == "\xfe\xff") {
    throw support::UserError(fmt::format(
        "'{}' is saved as UTF-16, which nvcc cannot read. Save it as UTF-8.", source.string()));
  }
}

}  // namespace

void compile_ours(const compile::Toolkit& toolkit, const fs::path& source, const fs::path& object) {
  const Finished run = run_nvcc(
      toolkit, {"-c", source, "-o", object, "-std=c++17", "-w", "-I", source.parent_path()});
  if (run.status != 0) throw std::runtime_error("the stand-in runtime does not build:\n" + run.out);
}

Built build(const Settings& settings, const compile::Toolkit& toolkit, const fs::path& folder) {
  for (const std::string& source : settings.sources) require_source(source);
  if (toolkit.nvcc.empty()) {
    throw support::UserError(fmt::format(
        "a whole program needs nvcc, and {} has none. Install the whole CUDA Toolkit, or name "
        "another in CLINIC_CUDA_HOME.",
        toolkit.folder.string()));
  }
  if (compile::find_host_compiler().empty()) throw support::UserError(compile::kNoHostCompiler);
  return Builder(settings, toolkit, folder).run();
}

}  // namespace clinic::runtime
