#include "report/program.hpp"

#include <fmt/core.h>

#include <cstring>

#include "report/columns.hpp"
#include "report/finding_text.hpp"
#include "support/error.hpp"
#include "support/files.hpp"
#include "support/text.hpp"

namespace clinic::report {
namespace {

std::string source_of(const std::string& file) {
  try {
    return support::read_file(file);
  } catch (const support::UserError&) {
    return "";  // The program may have moved it, and the finding stands without a quote.
  }
}

std::string labs_text(const ProgramFinding& entry, const Style& style) {
  std::string text;
  for (const auto& [id, title] : entry.labs) {
    text += fmt::format("  {} lab {}: {}\n", style.bold(text.empty() ? "see" : " or"), id, title);
  }
  return text;
}

std::string verdict_text(const ProgramResult& result, const Style& style) {
  if (result.verdict() == grade::Verdict::pass) return style.good("CLEAN");
  if (result.verdict() == grade::Verdict::not_graded) return style.warning("NOT CHECKED");
  return style.bad("FAIL") + "  " + support::counted(result.findings.size(), "finding");
}

std::string run_text(const ProgramResult& result) {
  std::string text = support::counted(result.launches, "launch") + " on the simulator";
  if (result.signal) {
    text += fmt::format("; the program died of signal {} ({})", *result.signal,
                        ::strsignal(*result.signal));
  } else if (!result.exit_status) {
    text += "; the program did not run to its end";
  } else if (*result.exit_status != 0) {
    text += fmt::format("; the program exited with status {}", *result.exit_status);
  }
  return text;
}

}  // namespace

std::string to_text(const ProgramResult& result, const std::string& program, const Style& style) {
  std::string text;
  for (const ProgramFinding& entry : result.findings) {
    const check::Finding& finding = entry.finding;
    const std::string file = finding.line() ? finding.file() : program;
    text += "\n" + finding_text(finding, file, source_of(file), style) + labs_text(entry, style);
  }
  if (!result.notes.empty() || !result.problem.empty()) text += '\n';
  for (const std::string& note : result.notes) {
    text += style.paragraph(style.warning("note") + "   ", note);
  }
  if (!result.problem.empty()) {
    text += style.paragraph(style.warning("not checked:") + " ", result.problem);
  }
  return text + fmt::format("\n{}  {}    {}\n", style.bold(one_line(program)),
                            verdict_text(result, style), style.dim(run_text(result)));
}

}  // namespace clinic::report
