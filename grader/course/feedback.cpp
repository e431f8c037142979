#include "course/feedback.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "course/outline_html.hpp"
#include "course/total_outline.hpp"
#include "course/work_html.hpp"
#include "report/columns.hpp"
#include "report/html.hpp"
#include "report/terminal.hpp"
#include "support/sha256.hpp"
#include "support/text.hpp"

namespace clinic::course {
namespace {

constexpr report::Style kPlain;

// In the order of `lab::kChecks`.
constexpr std::array<std::string_view, lab::kChecks.size()> kCheckMeanings{
    "The launch in the lab's bug report.",
    "Many ordinary sizes of block and grid, with several sets of data.",
    "Awkward launches and data, such as one thread, a partial warp or 1,024 threads.",
    "The limit on work that the handout states. It runs once the three above pass.",
    "A very large launch. It runs once the four above pass."};

constexpr std::string_view kColoursHtml = R"(<h2>The colours</h2>
<p><b class="good">Green</b> is a pass or full marks, and <b class="bad">red</b> is a fault or a zero.
<b class="warning">Amber</b> is a note, part of a check's points, or something that could not be
judged, which is not a zero.
<b class="muted">Grey</b> was skipped, missing or excused. In your code, a
<span class="blamed">red line</span> is where a fault was found, and an
<span class="involved">amber line</span> has a part in it.</p>
)";

void add_heading(Feedback& feedback, std::string_view heading) {
  feedback.text += fmt::format("\n{}\n", heading);
  feedback.html += fmt::format("<h2>{}</h2>\n", heading);
}

void add_paragraph(Feedback& feedback, std::string_view text) {
  feedback.text += kPlain.paragraph("  ", report::one_line(text));
  feedback.html += paragraph_html(text);
}

std::string total_text(const Row& row) {
  const auto [headings, parts, total, explanation] = total_outline(row);
  report::Table table{{headings.name, headings.mark, headings.points}};
  for (const auto& line : parts) table.push_back({line.name, line.mark, line.points});
  table.push_back({total.name, total.mark, total.points});
  const std::vector<std::string> lines = report::tabulate(table);
  std::string text = "  " + lines.front() + '\n';
  for (std::size_t i = 0; i < parts.size(); ++i) {
    text += "  " + lines[i + 1] + '\n';
    if (!parts[i].part->remark.empty())
      text += kPlain.paragraph("    ", report::one_line(parts[i].part->remark));
  }
  text += "  " + lines.back() + '\n';
  return explanation.empty() ? text : text + '\n' + kPlain.paragraph("  ", explanation);
}

// What a student can act on. The other flags, and the staff's notes, are for the staff.
std::vector<std::string> remarks_on_files(const Row& row) {
  std::vector<std::string> remarks;
  for (const Flag& flag : row.flags) {
    const Flag::Kind kind = flag.kind;
    const std::string text = flag.line();
    if (kind == Flag::Kind::duplicated || kind == Flag::Kind::unchanged) remarks.push_back(text);
    if (kind == Flag::Kind::refused || kind == Flag::Kind::unrecognised) {
      remarks.push_back("not used: " + text);
    }
  }
  return remarks;
}

void add_next_steps(report::Outline& outline, const grade::Result& result) {
  if (result.verdict == grade::Verdict::pass) return;
  outline.advice =
      result.verdict == grade::Verdict::not_graded
          ? "The grader could not judge this file, which is not a zero. Tell the course's staff. "
      : result.findings.size() > 1
          ? "Mend the first fault first: the others are often its symptoms. "
          : "";
  outline.advice += fmt::format(
      "To see this result for yourself, save your file as labs/{}/kernel.cu in your workbook, and "
      "run the first command from the workbook's folder.",
      result.lab);
  const std::string grade =
      fmt::format("build/clinic grade {} --seed {}", lab::number_of(result.lab), result.seed);
  const std::string whole = grade + report::weights_option(result);
  if (const std::string in_case = report::case_option(result); in_case.empty()) {
    outline.steps = {{"again", whole}};
  } else {
    outline.advice += " It runs only the case that shows the fault; the second runs every check.";
    outline.steps = {{"again", grade + in_case}, {"grade", whole}};
  }
  if (result.speed) {
    outline.advice += " The profile shows where the time goes.";
    outline.steps.push_back({"see", fmt::format("build/clinic profile {} --seed {}",
                                                lab::number_of(result.lab), result.seed)});
  }
  outline.advice += " The handout explains the lab.";
  outline.steps.push_back({"read", fmt::format("handouts/{}.md", result.lab)});
}

void add_lab(Feedback& feedback, const LabMark& mark) {
  if (mark.record == nullptr) {
    feedback.html += lab_html(mark, "");
    return;
  }
  report::Outline outline = work_outline(mark, mark.work->file);
  add_next_steps(outline, mark.record->result);
  feedback.text += fmt::format("\n{:-<80}\n{}", "", report::to_text(outline, kPlain));
  feedback.html += lab_html(mark, outline_html(outline) + source_html(mark));
}

void add_guide(Feedback& feedback, const Row& row) {
  feedback.text += fmt::format("\n{:-<80}", "");
  add_heading(feedback, "The five checks");
  add_paragraph(feedback,
                "A check runs your kernel on cases: a case is one launch, with its data. It earns "
                "all of its points if every case is right and shows no fault, and otherwise none.");
  if (std::ranges::any_of(row.labs, [](const LabMark& mark) {
        return mark.record != nullptr && mark.record->result.speed;
      })) {
    add_paragraph(feedback,
                  "In a lab on speed, the budget is different: a right answer earns more of its "
                  "points the nearer its estimated time comes to the last rung. The estimate is "
                  "the same on every machine.");
  }
  feedback.html += "<dl>";
  for (const lab::Check check : lab::kChecks) {
    const std::string_view meaning = kCheckMeanings.at(static_cast<std::size_t>(check));
    feedback.text += kPlain.paragraph(fmt::format("    {:<10}", name_of(check)), meaning);
    feedback.html += fmt::format("<dt>{}<dd>{}", name_of(check), report::escape_html(meaning));
  }
  feedback.html += fmt::format("</dl>\n{}", kColoursHtml);
}

}  // namespace

Feedback feedback_for(const Row& row) {
  const std::string title = "Feedback for " + label_of(*row.student);
  Feedback feedback{title + "\n\n" + total_text(row),
                    fmt::format("<h1>{}</h1>\n{}", report::escape_html(title), total_html(row))};
  const std::vector<std::string> remarks = remarks_on_files(row);
  if (!remarks.empty()) add_heading(feedback, "Your files");
  for (const std::string& remark : remarks) add_paragraph(feedback, remark);
  for (const LabMark& mark : row.labs) add_lab(feedback, mark);
  if (std::ranges::any_of(row.labs, &LabMark::record)) add_guide(feedback, row);
  feedback.html = report::to_html({.title = title,
                                   .body = R"(<main class="work">)" + feedback.html + "</main>\n",
                                   .style = work_style()});
  return feedback;
}

std::string file_stem(const std::string& student_id) {
  constexpr std::size_t kLongest = 80;
  std::string stem;
  for (const unsigned char c : student_id.substr(0, kLongest)) {
    const bool inner = !stem.empty() && (c == '.' || c == '-' || c == '@');
    stem += std::isalnum(c) != 0 || inner ? static_cast<char>(c) : '_';
  }
  const bool same = stem == student_id && !stem.empty();
  return same ? stem : stem + '+' + support::sha256(student_id).substr(0, 8);
}

}  // namespace clinic::course
