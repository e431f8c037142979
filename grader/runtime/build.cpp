#include "runtime/build.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "runtime/build_log.hpp"
#include "runtime/standin_source.hpp"
#include "support/error.hpp"
#include "support/files.hpp"
#include "support/parallel.hpp"
#include "support/process.hpp"

namespace clinic::runtime {
namespace {

namespace fs = std::filesystem;
using support::Finished;
using support::Words;

class Builder {
 public:
  Builder(const Settings& settings, const compile::Toolkit& toolkit, fs::path folder)
      : settings_(settings), toolkit_(toolkit), folder_(std::move(folder)) {}

  Built run() {
    Built built{folder_ / "bin" / fs::path(settings_.sources.front()).stem(), compile_all()};
    if (!built.errors.empty()) return built;
    fs::create_directory(built.executable.parent_path());
    Finished linked = link(built.executable);
    if (linked.status != 0 && add_stubs(linked.out)) linked = link(built.executable);
    if (linked.status != 0) built.errors = link_errors(linked.out);
    return built;
  }

 private:
  [[nodiscard]] Finished nvcc(const Words& words, const Words& more = {}) const {
    Words command{toolkit_.nvcc, "-Wno-deprecated-gpu-targets", "-allow-unsupported-compiler"};
    if (!toolkit_.host_compiler.empty()) {
      command.push_back("-ccbin=" + toolkit_.host_compiler.string());
    }
    command.insert(command.end(), words.begin(), words.end());
    command.insert(command.end(), more.begin(), more.end());
    return support::run({.words = command, .environment = {"LC_ALL=C"}});
  }

  void compile_ours(const fs::path& source, const std::string& object) const {
    const Finished run = nvcc({"-c", source, "-o", object, "-std=c++17", "-w", "-I", folder_});
    if (run.status != 0)
      throw std::runtime_error("the stand-in runtime does not build:\n" + run.out);
  }

  std::vector<check::Finding> compile_all() {
    const std::size_t count = settings_.sources.size();
    for (std::size_t i = 0; i <= count; ++i) objects_.push_back(folder_ / fmt::format("{}.o", i));
    std::vector<Finished> runs(count);
    support::parallel_for(count + 1, support::usable_cores(), [&](std::size_t i) {
      if (i == count) return compile_ours(write_standin(folder_), objects_[i]);
      const std::string& source = settings_.sources[i];
      // -G keeps every access as it was written, and -g gives the host's calls their lines.
      // With DWARF 5, addr2line 2.40 names the wrong file for what CUDA 12.1 builds.
      runs[i] = nvcc(
          {"-c", source.starts_with('-') ? "./" + source : source, "-o", objects_[i], "-G", "-g",
           "-Xcompiler=-gdwarf-4", "-gencode=arch=compute_80,code=compute_80", "--no-compress"},
          settings_.nvcc_options);
    });
    const auto failed =
        std::ranges::find_if(runs, [](const Finished& run) { return run.status != 0; });
    if (failed == runs.end()) return {};
    if (failed->out.starts_with("nvcc fatal")) throw support::UserError(failed->out);
    return compile_errors(failed->out, UsersFiles(toolkit_));
  }

  // At a fixed address, so that a return address is what addr2line takes.
  [[nodiscard]] Finished link(const fs::path& executable) const {
    Words words = objects_;
    words.insert(words.end(), {"-o", executable, "--cudart=none", "--cudadevrt=none",
                               "--no-device-link", "-Xcompiler=-no-pie,-pthread"});
    return nvcc(words, settings_.nvcc_options);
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
    compile_ours(folder_ / "lacking.cpp", objects_.emplace_back(folder_ / "lacking.o"));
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

Built build(const Settings& settings, const compile::Toolkit& toolkit, const fs::path& folder) {
  for (const std::string& source : settings.sources) require_source(source);
  if (toolkit.nvcc.empty()) {
    throw support::UserError(fmt::format(
        "a whole program needs nvcc, and {} has none. Install the whole CUDA Toolkit, or name "
        "another in CLINIC_CUDA_HOME.",
        toolkit.folder.string()));
  }
  return Builder(settings, toolkit, folder).run();
}

}  // namespace clinic::runtime
