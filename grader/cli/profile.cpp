#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>

#include "cli/check_progress.hpp"
#include "cli/grading_options.hpp"
#include "cli/lab_report.hpp"
#include "cli/output_file.hpp"
#include "cli/program_options.hpp"
#include "compile/cache.hpp"
#include "compile/job.hpp"
#include "report/json/json.hpp"
#include "report/profile/profile_outline.hpp"
#include "report/wording/wording.hpp"
#include "runtime/program_profile.hpp"
#include "support/error.hpp"
#include "support/files.hpp"
#include "support/text.hpp"

namespace clinic::cli {
namespace {

using report::ProfileResult;

struct ProfileRun {
  ProfileResult result;
  std::string subject;              // Runs that have the same are compared.
  Exit failure = Exit::not_graded;  // if there are no figures
};

ProfileRun profile_lab(const std::vector<std::string>& words, const GradingOptions& grading) {
  if (words.size() > 2)
    throw support::UserError(
        fmt::format("'{}' is one argument too many: a lab takes one file.", words[2]));
  const lab::Lab& lab = lab::find_lab(words[0]);
  const bool has_file = words.size() == 2;
  const lab::Workbook workbook = has_file ? lab::Workbook::nearest() : lab::Workbook::current();
  const grade::Request request{&lab,
                               has_file ? lab::read_source(words[1]) : read_kernel(workbook, lab),
                               grading.seed.value_or(1)};
  grade::Grader grader(workbook, {grading.backend()});
  const auto [graded, launch, profile] = grader.profile(request);
  if (!profile || profile->kernels.empty()) {
    fmt::print(
        stderr, "{}\nThere is no profile, because no kernel {}.\n",
        report::to_text(graded, request.source.bytes, report::Style::for_stream(STDERR_FILENO)),
        profile ? "was launched" : "ran to its end");
    return {.failure = graded.findings.empty() ? Exit::not_graded : Exit::fail};
  }
  ProfileResult result{
      lab.id,
      launch,
      *profile,
      {{std::string(compile::kStudentFileInPtx), {request.source.name, request.source.bytes}}}};
  if (graded.microseconds) {
    result.gpu = graded.gpu;
    result.measured = graded.microseconds->submission;
  }
  result.speed = graded.speed;
  if (!graded.findings.empty()) {
    result.notes.push_back(fmt::format("This answer is wrong: {}. For the cause, run: {}{}",
                                       report::title_of(graded.findings.front()),
                                       command_line("grade", lab.id),
                                       has_file ? " " + path_word(words[1]) : ""));
  }
  return {result, fmt::format("{}\n{}\n{}", workbook.root().string(), lab.id, launch)};
}

void read_sources(ProfileResult& result) {
  const auto read = [&](const check::SourceLine& line) {
    std::error_code absent;
    if (result.files.contains(line.file) || !std::filesystem::is_regular_file(line.file, absent))
      return;
    result.files[line.file] = {line.file, support::read_file(line.file)};
  };
  for (const cost::KernelProfile& kernel : result.profile.kernels) {
    for (const cost::LineProfile& line : kernel.lines) read(line.line);
  }
  for (const cost::HostCost& calls : result.profile.host) read(calls.line);
}

ProfileRun profile_sources(const runtime::Settings& settings, const GradingOptions& grading) {
  std::optional<engine::Gpus> gpus;
  if (grading.backend() != grade::Backend::sim) gpus.emplace();
  if (grading.backend() == grade::Backend::gpu && gpus->survey().gpus.empty()) {
    throw support::UserError(
        fmt::format("--backend gpu needs a GPU. {} Leave the option out for the estimate alone.",
                    gpus->survey().problem));
  }
  const std::string& first = settings.sources.front();
  const auto [run, profile, gpu] = runtime::profile_program(settings, gpus ? &*gpus : nullptr);
  if (profile.kernels.empty()) {
    if (run.verdict() != grade::Verdict::pass) {
      fmt::print(stderr, "{}",
                 report::to_text(run, first, report::Style::for_stream(STDERR_FILENO)));
    }
    fmt::print(stderr, "There is no profile, because no kernel {}.\n",
               run.launches == 0 ? "was launched" : "ran to its end");
    return {.failure = run.findings.empty() ? Exit::not_graded : Exit::fail};
  }
  ProfileResult result{.title = first, .profile = profile, .gpu = gpu, .notes = run.notes};
  read_sources(result);
  if (!run.problem.empty()) result.notes.push_back("The profile is incomplete. " + run.problem);
  if (!run.findings.empty()) {
    const check::Finding& finding = run.findings.front().finding;
    const bool is_kernels =
        finding.launch &&
        !std::ranges::any_of(profile.kernels, &cost::KernelProfile::reads_unknown);
    result.notes.push_back(fmt::format(
        "The run went wrong{}: {}. {}",
        finding.line() ? fmt::format(" on line {}", finding.line().value()) : "",
        report::title_of(finding),
        profile.is_sampled() && !is_kernels ? "Sampling may be the cause."
                                            : "For the cause, use " + command_line("check") + "."));
  }
  return {result, std::filesystem::absolute(first).lexically_normal()};
}

// Keeps this run for the next. One that only repeats the last, as for its page, is compared with
// what that was compared with. A cache that cannot be used costs only the comparison.
report::EarlierRun exchange_with_earlier(const ProfileRun& run) {
  const auto entry = [&](const char* name) {
    return compile::CacheEntry(run.subject + name, compile::users_cache("profiles"));
  };
  std::string input = std::to_string(run.result.profile.microseconds());
  for (const auto& [name, file] : run.result.files) input += file.bytes;
  try {
    const std::string last = entry("\nlast").read().value_or("");
    if (entry("\ninput").read() != input) entry("\nbefore").write(last);
    entry("\ninput").write(input);
    entry("\nlast").write(report::to_json(run.result));
    const std::string before = entry("\nbefore").read().value_or("");
    return report::run_in(before.empty() ? last : before);
  } catch (const std::exception&) {
    return {};
  }
}

const cost::KernelProfile* kernel_named(const ProfileResult& result, const std::string& name) {
  std::vector<std::string> names;
  for (const cost::KernelProfile* kernel : report::kernels_by_cost(result)) {
    if (kernel->name == name) return kernel;
    names.push_back(kernel->name);
  }
  throw support::UserError(fmt::format("no kernel named '{}' was launched. There {} {}.", name,
                                       names.size() == 1 ? "is" : "are", support::listed(names)));
}

Exit run_profile(const Parse& parse) {
  CheckProgress progress;
  runtime::Settings settings{.progress = &progress};
  ProgramOptions program;
  GradingOptions grading;
  std::optional<std::string> kernel;
  OutputFile page{"--out", "profile.html"};
  JsonOutput json;
  std::vector<Option> options = program.options(settings);
  options.insert(options.begin(),
                 {.names = "SOURCES",
                  .value = &settings.sources,
                  .help = "A lab, and perhaps a file in place of its kernel.cu. Or a program's "
                          ".cu, .cpp and .c files, whose host code runs unconfined",
                  .required = true});
  options.insert(options.end(),
                 {{"--kernel", &kernel,
                   "The kernel to explain. By default, the one that takes longest", "NAME"},
                  grading.backend_option(),
                  grading.seed_option(),
                  page.option("Also write a page, with every kernel and line"),
                  json.option()});
  parse(options);

  for (const std::string& source : settings.sources) {
    page.refuse_to_replace(source);
    json.refuse_to_replace(source);
  }
  program.apply_to(settings);
  settings.output_to_stderr = json.takes_standard_output() || page.takes_standard_output();
  const bool is_lab = !std::filesystem::path(settings.sources.front()).has_extension();
  if (is_lab && !(settings.nvcc_options.empty() && settings.arguments.empty())) {
    throw support::UserError(
        "a lab takes no -I, -D, --nvcc or arguments. Those are for a whole program.");
  }
  ProfileRun run =
      is_lab ? profile_lab(settings.sources, grading) : profile_sources(settings, grading);
  ProfileResult& result = run.result;
  if (result.profile.kernels.empty()) return run.failure;

  report::tell_apart(result.profile.kernels);
  const cost::KernelProfile* chosen = kernel ? kernel_named(result, *kernel) : nullptr;
  result.earlier = exchange_with_earlier(run);
  json.write(report::to_json(result));
  if (page.path) page.write(report::to_page(result));
  if (settings.output_to_stderr) return Exit::pass;
  const report::NextStep more =
      page.path ? report::NextStep{"open", path_word(*page.path)}
                : report::NextStep{"more", "add --out profile.html, for every kernel and line"};
  fmt::print("{}",
             report::to_text(result, chosen, report::Style::for_stream(STDOUT_FILENO), {more}));
  return Exit::pass;
}

const Registration kProfileCommand(
    "profile", Registration::Group::students,
    "Explain the speed of a lab's kernel, or of a program of your own", run_profile);

}  // namespace
}  // namespace clinic::cli
