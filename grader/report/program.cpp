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
  if (result.verdict() == grade::Verdict::not_graded)
    return style.warning(result.partial_launches != 0 ? "PARTLY CHECKED" : "NOT CHECKED");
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

std::string to_text(const ProgramFinding& entry, const std::string& program, const Style& style) {
  const check::Finding& finding = entry.finding;
  const std::string file = finding.line() ? finding.file() : program;
  return "\n" + finding_text(finding, file, source_of(file), style) + labs_text(entry, style);
}

std::string to_text(const ProgramResult& result, const std::string& program, const Style& style,
                    bool may_have_missed) {
  std::string text;
  std::string reminders;
  for (const ProgramFinding& entry : result.findings) {
    const check::Finding& finding = entry.finding;
    if (entry.shown_count == 0) {
      text += to_text(entry, program, style);
    } else if (may_have_missed || finding.count != entry.shown_count) {
      const FindingOutline whole =
          outline_of(finding, finding.line() ? finding.file() : program, "");
      reminders +=
          finding_text({.file = whole.file,
                        .line = whole.line,
                        .title = whole.title,
                        .frequency = finding.count != entry.shown_count ? whole.frequency : ""},
                       style);
    }
  }
  if (!reminders.empty()) text += "\nAs shown above:\n" + reminders;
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
