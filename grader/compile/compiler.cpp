#include "compile/compiler.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <filesystem>
#include <optional>

#include "compile/headers.hpp"
#include "compile/messages.hpp"
#include "compile/prelude.hpp"
#include "compile/server.hpp"
#include "compile/signature.hpp"
#include "support/confinement.hpp"
#include "support/text.hpp"

namespace clinic::compile {
namespace {

using Ending = Outcome::Ending;
using support::between;
using support::contains;

struct Request {
  const SourceText& source;
  const Signature& signature;
  Form form;
  int arch;
  Limits limits;
  std::string_view runtime;

  // Set where a passing fault of the machine could look the same. A rejection must then repeat.
  bool may_be_chance = false;
};

struct Attempt {
  Outcome outcome;
  std::vector<Diagnostic> errors;            // in the source
  std::vector<Diagnostic> signature_errors;  // which mean little beside any of those
  std::vector<Diagnostic> warnings;
};

Build rejected(std::vector<check::Finding> errors) {
  return {.status = Build::Status::rejected, .errors = std::move(errors)};
}

Build unfinished(std::string_view problem) { return {.problem = support::printable(problem)}; }

Job job_for(const Request& request, Tool tool, const std::vector<std::string>& own_names) {
  Job job{.tool = tool,
          .form = request.form,
          .arch = request.arch,
          .minimal = needs_only_basics(request.source),
          .limits = request.limits,
          .has_host_code = request.signature.is_host(),
          .runtime = std::string(request.runtime)};
  job.main = fmt::format("{}{}#include \"{}\"\n#line 1 \"{}\"\nnamespace __clinic {{}}\n{}",
                         prelude(tool, request.form, request.source, own_names, job.has_host_code),
                         signature_preamble(request.signature), kStudentFile, kEndFile,
                         signature_check(request.signature));
  if (tool == Tool::nvrtc) job.headers = stand_in_headers(request.source);
  // A blank line, in case the last one ends in a backslash.
  job.headers.push_back({std::string(kStudentFile), request.source.text() + "\n"});
  return job;
}

Attempt attempt_of(Outcome outcome) {
  Attempt attempt{std::move(outcome)};
  for (Diagnostic& diagnostic : parse_log(attempt.outcome.log)) {
    const auto is_check = [](const Place& place) { return place.file == kSignatureFile; };
    if (!diagnostic.is_error) {
      attempt.warnings.push_back(std::move(diagnostic));
    } else if (is_check(diagnostic.place) || std::ranges::any_of(diagnostic.context, is_check)) {
      attempt.signature_errors.push_back(std::move(diagnostic));
    } else {
      attempt.errors.push_back(std::move(diagnostic));
    }
  }
  return attempt;
}

// Compiles, and once more without any of our type names that the file declares for itself.
Attempt compile_with(Tool tool, Server& server, const Request& request) {
  Attempt attempt = attempt_of(server.run(job_for(request, tool, {})));
  std::vector<std::string> own_names;
  for (const Diagnostic& error : attempt.errors) {
    const std::string_view name = between(error.message, "\"", "\"");
    if (is_supplied_type(name) && contains(error.message, "declar")) own_names.emplace_back(name);
  }
  if (own_names.empty() || !server.reusable()) return attempt;
  return attempt_of(server.run(job_for(request, tool, own_names)));
}

bool is_host_code(const Diagnostic& error) { return contains(error.message, "in JIT mode"); }

// Whether the error may be only that NVRTC has no host side and no standard library.
bool needs_nvcc(const Diagnostic& error, const SourceText& source) {
  if (is_host_code(error) || contains(error.message, "namespace \"std\" has no member"))
    return true;
  const std::string_view name = missing_include(error);
  if (name.empty() || name.starts_with('/') || contains(name, "..")) return false;
  const auto include = std::ranges::find(source.includes(), name, &Include::name);
  std::error_code ignored;
  return include == source.includes().end() || include->angled ||
         exists(std::filesystem::path("/usr/include") / name, ignored);
}

// Whether the error may come of a gap in our stand-in headers, so that only nvcc's word is final.
bool is_doubtful(const Diagnostic& error, const SourceText& source) {
  if (!missing_include(error).empty() || source.includes().empty()) return false;
  if (!needs_only_basics(source)) return true;
  const std::string_view name = between(error.message, "identifier \"", "\" is undefined");
  // Such as FLT_DIG and uint_fast8_t.
  return name.ends_with("_t") || (name.size() > 2 && name[0] >= 'A' && name[0] <= 'Z');
}

// A function of CUDA's that is missing is a gap of ours. Any other is the source's.
std::optional<Build> link_failure(std::string_view log) {
  if (!contains(log, "ld returned")) return std::nullopt;
  const std::string name(between(log, "undefined reference to `", "'"));
  if (name.empty()) {
    const std::string twice(between(log, "multiple definition of `", "'"));
    if (contains(log, "cannot find -l")) {
      return unfinished(
          "host code is linked statically, and this machine lacks the static C or "
          "C++ library. Install them: on Fedora, glibc-static and libstdc++-static.");
    }
    if (twice.empty()) return std::nullopt;
    return rejected(
        {check::quoted(check::Kind::compile_error,
                       support::printable(twice + " is the name of a library's function"),
                       "Give yours another name.")});
  }
  if (name.starts_with("cuda") || name.starts_with("__cuda") || name.starts_with("cublas")) {
    return unfinished(fmt::format("The simulator does not support {}.", name));
  }
  return rejected({check::quoted(check::Kind::compile_error,
                                 support::printable(name + " is declared but never defined"),
                                 "Give it a body. Only this one file is compiled.")});
}

Build build_of(Attempt attempt, Request& request) {
  Outcome& outcome = attempt.outcome;
  const SourceText& source = request.source;
  if (outcome.ending == Ending::broken) return unfinished(outcome.log);
  if (outcome.ending == Ending::failed &&
      (contains(outcome.log, "out of memory") || contains(outcome.log, "memory exhausted") ||
       contains(outcome.log, "Memory allocation failure"))) {
    outcome.ending = Ending::out_of_memory;
  }
  if (outcome.ending != Ending::built && outcome.ending != Ending::failed) {
    request.may_be_chance = outcome.ending != Ending::out_of_cpu_time;
    const Limits& limits = request.limits;
    if (!support::can_grant({limits.cpu_time, limits.memory, limits.output})) {
      return unfinished(
          "the compiler did not finish under this shell's limits on time, memory or file size, "
          "which are lower than its own. Raise them with ulimit.");
    }
    return rejected({exhaustion_finding(outcome.ending, request.limits)});
  }
  if (outcome.ending == Ending::failed) {
    if (auto unlinked = link_failure(outcome.log)) return std::move(*unlinked);
    if (!attempt.errors.empty())
      return rejected(error_findings(attempt.errors, source, outcome.ptx));
    if (attempt.signature_errors.empty()) {
      return unfinished("the compiler failed without blaming the source: " +
                        outcome.log.substr(0, 500));
    }
    return rejected({signature_finding(source, request.signature, attempt.signature_errors)});
  }
  if (request.signature.is_host()) {
    return {.status = Build::Status::built,
            .ptx = std::move(outcome.ptx),
            .cubin = std::move(outcome.cubin),
            .arch = request.arch,
            .executable = std::move(outcome.executable),
            .assembler_log = std::move(outcome.log),
            .notes = warning_notes(attempt.warnings)};
  }
  std::optional<std::string> kernel = entry_name(outcome.ptx, request.signature);
  if (!kernel) return rejected({signature_finding(source, request.signature, {})});
  return {.status = Build::Status::built,
          .ptx = std::move(outcome.ptx),
          .cubin = std::move(outcome.cubin),
          .arch = request.arch,
          .resources = resources_in(outcome.log, *kernel),
          .kernel_name = *kernel,
          .notes = warning_notes(attempt.warnings)};
}

Build build_on(Server& server, Request& request) {
  if (const auto problem = obstacle(server.toolchain(), request.arch)) return unfinished(*problem);
  const SourceText& source = request.source;
  const bool has_nvcc = !server.toolchain().nvcc.empty();
  if (request.signature.is_host()) {
    if (has_nvcc) return build_of(compile_with(Tool::nvcc, server, request), request);
    return unfinished(fmt::format("a lab with host code takes nvcc, and {} has no bin/nvcc.",
                                  server.toolchain().folder));
  }
  Attempt first = compile_with(Tool::nvrtc, server, request);
  const bool wants_nvcc = std::ranges::any_of(first.errors, [&](const Diagnostic& error) {
    return needs_nvcc(error, source) || (has_nvcc && is_doubtful(error, source));
  });
  if (!wants_nvcc || !server.reusable()) return build_of(std::move(first), request);
  if (!source.mentions("__global__")) {
    return rejected({signature_finding(source, request.signature, first.errors)});
  }
  if (!has_nvcc) {
    return unfinished(fmt::format(
        "this file has host code or host headers, which take nvcc, and {} has no bin/nvcc. Remove "
        "them from the file, or install nvcc.",
        server.toolchain().folder));
  }

  request.may_be_chance = true;
  Build build = build_of(compile_with(Tool::nvcc, server, request), request);
  const auto host = std::ranges::find_if(first.errors, [](const Diagnostic& error) {
    return is_host_code(error) && error.place.file == kStudentFile;
  });
  const std::optional<int> main = source.first_line_with("main");
  if (build.status == Build::Status::built && (main || host != first.errors.end())) {
    build.notes.insert(build.notes.begin(),
                       fmt::format("line {}: host code{} is not run. Only the kernel is graded, on "
                                   "the grader's own launches.",
                                   main ? *main : host->place.line, main ? " such as main()" : ""));
  }
  return build;
}

}  // namespace

std::optional<std::string> obstacle(const Toolchain& toolchain, int arch) {
  if (!toolchain.problem.empty()) return toolchain.problem;
  if (std::ranges::find(toolchain.archs, arch) != toolchain.archs.end()) return std::nullopt;
  return fmt::format("{} cannot build for this GPU (sm_{}). Install {} CUDA Toolkit.",
                     toolchain.version, arch,
                     arch < std::ranges::min(toolchain.archs) ? "an older" : "a newer");
}

Compiler::Compiler(const Limits& limits) : limits_(limits) {}
Compiler::~Compiler() = default;

std::unique_ptr<Server> Compiler::take_server() {
  if (const std::scoped_lock lock(mutex_); !idle_.empty()) {
    std::unique_ptr<Server> server = std::move(idle_.back());
    idle_.pop_back();
    return server;
  }
  auto server = std::make_unique<Server>();
  const std::scoped_lock lock(mutex_);
  if (!toolchain_) toolchain_ = server->toolchain();
  return server;
}

void Compiler::give_back(std::unique_ptr<Server> server) {
  const std::scoped_lock lock(mutex_);
  if (server->reusable()) idle_.push_back(std::move(server));
}

Build Compiler::build(const Source& source, const Signature& signature, Form form, int arch,
                      std::string_view runtime) {
  if (const auto refusal = refusal_of(source.bytes)) return rejected({*refusal});
  const SourceText text(source.bytes);
  if (form == Form::debug_ptx) arch = sim::kTarget.arch;
  try {
    for (bool is_repeat = false;; is_repeat = true) {
      std::unique_ptr<Server> server = take_server();
      Request request{text, signature, form, arch, limits_, runtime};
      Build build = build_on(*server, request);
      give_back(std::move(server));
      if (is_repeat || build.status != Build::Status::rejected || !request.may_be_chance)
        return build;
    }
  } catch (const std::runtime_error& error) {
    return unfinished(fmt::format("the compiler could not be run: {}", error.what()));
  }
}

const Toolchain& Compiler::toolchain() {
  if (const std::scoped_lock lock(mutex_); toolchain_) return *toolchain_;
  give_back(take_server());
  return toolchain();
}

}  // namespace clinic::compile
