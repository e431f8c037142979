#include <fmt/core.h>

#include "audit/audit.hpp"
#include "support/text.hpp"

namespace clinic::audit {
namespace {

std::string heading(const Audit& audit, const report::Style& style) {
  const grade::Verdict verdict = audit.verdict();
  if (verdict == grade::Verdict::not_graded) return style.warning("NOT JUDGED");
  return verdict == grade::Verdict::pass ? style.good("SOUND") : style.bad("UNSOUND");
}

}  // namespace

std::string to_text(const Audit& audit, const report::Style& style) {
  std::string text = fmt::format("{}  {}\n", style.bold(audit.lab), heading(audit, style));
  for (const Part& part : audit.parts) {
    const std::string mark = part.faults.empty() ? style.good("ok  ") : style.bad("FAIL");
    text += fmt::format("  {}  {}\n", mark,
                        support::trim(fmt::format("{:<10}{}", part.name, part.summary)));
    for (const auto* remarks : {&part.notes, &part.faults}) {
      for (const Remark& remark : *remarks) {
        text += style.paragraph("        ", remark.text) + support::printable(remark.listing);
      }
    }
  }
  return text;
}

}  // namespace clinic::audit
